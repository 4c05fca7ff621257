import type { Shift } from "starfold";
import { canDrawSparkline, Sparkline } from "../../components/charts/sparkline.tsx";
import { Panel } from "../../components/panel.tsx";
import { EmptyState, QueryResult } from "../../components/query-result.tsx";
import { numberColumn } from "../../components/table.tsx";
import { formatDay, formatPercent } from "../../format/values.ts";
import { useSelectionQuery } from "../../state/query.ts";
import { PhraseTable } from "./phrase-table.tsx";

const HELP = `Phrases whose share of reviews changed by more than chance would explain, allowing for
  how many phrases were tried. Shares are compared, not counts, so more reviews overall make nothing
  rise.`;

const DIRECTIONS = [
  { key: "rising", title: "Rising", subtitle: "Said more than it used to be" },
  { key: "falling", title: "Falling", subtitle: "Said less than it used to be" },
] as const;

/** The phrases whose share of reviews is rising or falling. */
export function TrendPanels() {
  const query = useSelectionQuery(["trends"], (bag, reading) => bag.trends(reading));
  return DIRECTIONS.map(({ key, title, subtitle }) => (
    <Panel key={key} title={title} subtitle={subtitle} help={HELP} variant="half">
      <QueryResult query={query} lines={8}>
        {(result) => {
          if (!result.enoughData)
            return (
              <EmptyState title="Not enough data">
                It takes more dated reviews, over more time.
              </EmptyState>
            );
          if (result[key].length === 0)
            return <EmptyState title={`Nothing is ${key}`}>Any change could be chance.</EmptyState>;
          return (
            <PhraseTable<Shift>
              label={title}
              rows={result[key]}
              columns={[
                {
                  name: "Since",
                  variant: "number optional text-muted",
                  value: ({ since }) => since,
                  render: ({ since }) => formatDay(since),
                },
                numberColumn("Before", ({ before }) => before, formatPercent),
                numberColumn("After", ({ after }) => after, formatPercent),
                {
                  name: "Course",
                  isCsvOnly: !canDrawSparkline(result.timeline.periods),
                  variant: "number",
                  render: ({ series }) => (
                    <Sparkline series={series} periods={result.timeline.periods} label={key} />
                  ),
                },
              ]}
            />
          );
        }}
      </QueryResult>
    </Panel>
  ));
}
