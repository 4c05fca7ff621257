import { col, compute, type RecipeStep, type Summary } from "starfold";
import { Panel } from "../../components/panel.tsx";
import { EmptyState, QueryResult } from "../../components/query-result.tsx";
import { RecordTable } from "../../components/record-table.tsx";
import { SUMMARY_HELP, SummaryTable } from "../../components/summary-table.tsx";
import { formatCount } from "../../format/values.ts";
import { useQuery, useSelectionQuery } from "../../state/query.ts";
import { useSession } from "../../state/session.ts";
import { listFlattenedFields } from "../../state/steps.ts";
import { StructureTree } from "./structure.tsx";

const STRUCTURE_HELP = `Every field that any record has, with its type and the share of records that
  have it. New fields, and flattening the list that holds the reviews, apply to every view. Other
  steps shape only this table and exported rows. All are saved in the recipe.`;

/** The structure of any records, steps that reshape them, and the resulting table. */
export function TableView() {
  const { recipe, stages, unfiltered, rows, selectedKey, updateRecipe } = useSession();
  const { steps = [] } = recipe.value;
  const addStep = (step: RecipeStep) => updateRecipe({ steps: [...steps, step] });
  const schemas = useQuery(["schemas", stages.value], () => ({
    compute: (options) =>
      compute(
        {
          visible: unfiltered.value
            .apply({ version: 1, steps: stages.value.afterSelection })
            .schema(),
          beforeProjection: unfiltered.value.schema(),
        },
        options,
      ),
  }));
  return (
    <div class="grid">
      <Panel title="Structure" variant="third" help={STRUCTURE_HELP}>
        <QueryResult query={schemas} lines={10}>
          {({ visible, beforeProjection }) => (
            <StructureTree
              key={visible}
              schema={visible}
              reservedNames={[
                ...[...visible.fields, ...beforeProjection.fields].map(({ name }) => name),
                ...steps.flatMap((step) => ("derive" in step ? step.derive : [])),
              ]}
              onStep={(step) => schemas.isPending || addStep(step)}
            />
          )}
        </QueryResult>
      </Panel>
      <div class="two-thirds panels">
        <Panel title="Records">
          {steps.map((step, index) =>
            "explode" in step ? (
              <EmptyListNote key={index} path={step.explode} earlierSteps={steps.slice(0, index)} />
            ) : null,
          )}
          <RecordTable
            name="table"
            bag={rows.value}
            queryKey={[selectedKey.value, stages.value.afterSelection]}
            pageSize={15}
            expandedFields={listFlattenedFields(recipe.value)}
          />
        </Panel>
        <StatisticsPanel />
      </div>
    </div>
  );
}

/** Reports the records that flattening `path` leaves out. */
function EmptyListNote({ path, earlierSteps }: { path: string; earlierSteps: RecipeStep[] }) {
  const { bag } = useSession().dataset;
  const query = useQuery(["empty lists", earlierSteps, path], () =>
    bag.apply({ version: 1, steps: earlierSteps }).remove(col(path).length().gt(0)).count(),
  );
  return (
    <p class="caption" aria-busy={query.isPending}>
      {!!query.result &&
        `Flattening leaves out ${formatCount(query.result, "record")} with no items in ${path}.`}
    </p>
  );
}

/** Records without fields have one summary, which is named `value`. */
function toNamedSummaries(result: Record<string, Summary> | Summary): [string, Summary][] {
  if (typeof result.count !== "number") return Object.entries(result as Record<string, Summary>);
  return result.count > 0 ? [["value", result as Summary]] : [];
}

function StatisticsPanel() {
  const { rows, stages } = useSession();
  const query = useSelectionQuery(["describe", stages.value.afterSelection], () =>
    rows.value.describe().map(toNamedSummaries),
  );
  return (
    <Panel title="Statistics" help={SUMMARY_HELP}>
      <QueryResult query={query} lines={4}>
        {(summaries) =>
          summaries.length === 0 ? (
            <EmptyState title="No numbers">
              The length of a list or a text can be added as a field.
            </EmptyState>
          ) : (
            <SummaryTable rows={summaries} />
          )
        }
      </QueryResult>
    </Panel>
  );
}
