import { SegmentedControl, toOptions } from "../../components/controls.tsx";
import { useControl, useSession } from "../../state/session.ts";
import { ComparePanels } from "./compare.tsx";
import { RankingsTab } from "./rankings.tsx";
import { RatingImpact } from "./rating-impact.tsx";
import { TextSettings } from "./settings.tsx";
import { ThemesTab } from "./themes.tsx";
import { TrendPanels } from "./trends.tsx";

/** Each tab, and the role that it needs. */
const TABS = [
  { name: "Rankings", Component: RankingsTab, role: "text" },
  { name: "Impact", Component: RatingImpact, role: "rating" },
  { name: "Compare", Component: ComparePanels, role: "text" },
  { name: "Trends", Component: TrendPanels, role: "time" },
  { name: "Themes", Component: ThemesTab, role: "text" },
] as const;

/** The analyses of exact phrases. */
export function PhrasesView() {
  const { fields } = useSession().dataset.source;
  const [chosenName, setName] = useControl("phrases.tab", "Rankings");
  const tabs = TABS.filter(({ role }) => fields[role]);
  const { name, Component } = tabs.find(({ name }) => name === chosenName) ?? TABS[0];
  return (
    <div class="grid">
      <div class="toolbar panel-controls">
        <SegmentedControl
          label="Phrase analyses"
          options={toOptions(tabs.map(({ name }) => name))}
          pressed={[name]}
          onChange={setName}
        />
        <span class="align-end">
          <TextSettings />
        </span>
      </div>
      <Component />
    </div>
  );
}
