import type { FunctionComponent } from "preact";
import { Button } from "../components/controls.tsx";
import { Brand } from "../components/icon.tsx";
import { ExportMenu } from "../features/export/export-menu.tsx";
import { GroupsView } from "../features/groups/index.tsx";
import { pickFiles } from "../features/import/files.ts";
import { importFiles } from "../features/import/import-files.ts";
import { ProgressBar } from "../features/import/loading.tsx";
import { OverviewView } from "../features/overview/index.tsx";
import { PhrasesView } from "../features/phrases/index.tsx";
import { Drawer } from "../features/reviews/drawer.tsx";
import { ReviewsView } from "../features/reviews/index.tsx";
import { SourceView } from "../features/source/index.tsx";
import { TableView } from "../features/table/index.tsx";
import { TopicsView } from "../features/topics/index.tsx";
import { describeSource } from "../format/source.ts";
import { capitalize, formatCount } from "../format/values.ts";
import { useStore } from "../state/app-store.ts";
import { resolveView } from "../state/route.ts";
import { useSession } from "../state/session.ts";
import { VIEWS, type View } from "../state/views.ts";
import { SavedSettingsBanner } from "./saved-settings-banner.tsx";
import { SelectionBar } from "./selection-bar.tsx";

const VIEW_COMPONENTS: Record<View, FunctionComponent> = {
  overview: OverviewView,
  topics: TopicsView,
  phrases: PhrasesView,
  groups: GroupsView,
  reviews: ReviewsView,
  table: TableView,
  source: SourceView,
};

/** The app with a dataset open. */
export function Workspace() {
  const store = useStore();
  const { input, dataset, route } = useSession();
  const { problems, partial } = dataset.source;
  const currentView = resolveView(route.value.view, dataset);
  const CurrentView = VIEW_COMPONENTS[currentView];
  const showView = (view: View) => {
    route.value = { view };
  };
  const problemCount = problems.reduce((sum, { count }) => sum + count, 0);
  const task = store.loadTask.value;
  return (
    <>
      <header class="page">
        {task && (
          <div class="reload-progress">
            <ProgressBar task={task} />
          </div>
        )}
        <div class="app-header" part="header">
          <Brand />
          <div class="file-info">
            <h1 class="truncate">{input.name}</h1>
            <button type="button" class="link caption truncate" onClick={() => showView("source")}>
              {describeSource(dataset.source)}
            </button>
            {input.isSynthetic && <span class="badge">Synthetic sample</span>}
            {problemCount > 0 && (
              <button type="button" class="badge negative" onClick={() => showView("source")}>
                {partial && "Read in part · "}
                {formatCount(problemCount, "problem")}
              </button>
            )}
          </div>
          <div class="row align-end">
            <Button
              variant="ghost"
              onClick={() => importFiles(store, pickFiles({ multiple: true }))}
            >
              Open
            </Button>
            <ExportMenu />
          </div>
        </div>
        <nav class="tabs" part="tabs" aria-label="Views">
          {VIEWS.filter((view) => resolveView(view, dataset) === view).map((view) => (
            <button
              key={view}
              type="button"
              aria-current={view === currentView ? "page" : undefined}
              onClick={() => showView(view)}
            >
              {capitalize(view)}
            </button>
          ))}
        </nav>
      </header>
      <SavedSettingsBanner />
      {currentView !== "source" && <SelectionBar />}
      <main class="view page" part="view" aria-label={capitalize(currentView)}>
        <CurrentView />
      </main>
      <Drawer />
    </>
  );
}
