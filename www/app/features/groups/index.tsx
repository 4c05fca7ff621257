import type { Row } from "starfold";
import { Select, toOptions } from "../../components/controls.tsx";
import { EmptyState, QueryResult } from "../../components/query-result.tsx";
import { type Field, listFieldPaths, useFields } from "../../state/fields.ts";
import { useQuery } from "../../state/query.ts";
import { useControl, useSession } from "../../state/session.ts";
import { GroupBreakdown } from "./breakdown.tsx";
import { GroupRanking } from "./ranking.tsx";

const SAMPLE_SIZE = 300;

/** Groups the records by any field: the best and worst groups, and each group's statistics. */
export function GroupsView() {
  const { stages, unfiltered } = useSession();
  const fields = useFields();
  const sample = useQuery(["sample", stages.value.beforeSelection], () => ({
    compute: (options) => unfiltered.value.perReview().take(SAMPLE_SIZE, options),
  }));
  // Stale fields may name one that a removed step had created.
  const currentFields = fields.isPending ? { isPending: true } : fields;
  return (
    <QueryResult query={currentFields} lines={14}>
      {(fields) => (
        <QueryResult query={sample} lines={14}>
          {(sample) => <GroupPanels fields={fields} sample={sample} />}
        </QueryResult>
      )}
    </QueryResult>
  );
}

/** Whether a field has few distinct values in `sample`, unlike an id or a comment. */
function isCategorical({ path, isNumeric }: Field, sample: Row[]): boolean {
  const distinctCount = new Set(sample.map((record) => record?.[path])).size;
  return !isNumeric && distinctCount > 1 && distinctCount <= sample.length / 5;
}

function GroupPanels({ fields, sample }: { fields: Field[]; sample: Row[] }) {
  const { dataset } = useSession();
  const [chosenField, setField] = useControl<string | undefined>("groups.field", undefined);
  const [chosenMeasure, setMeasure] = useControl<string | undefined>("groups.measure", undefined);
  const roles = dataset.source.fields;
  const paths = listFieldPaths(fields, dataset);
  const categorical = fields.find(
    (field) => isCategorical(field, sample) && !Object.values(roles).includes(field.path),
  );
  const field = [chosenField, roles.product, categorical?.path, roles.rating, ...paths].find(
    (path) => path !== undefined && paths.includes(path),
  );
  if (field === undefined) {
    return <EmptyState title="Nothing to group by">These records have no fields.</EmptyState>;
  }
  const numericPaths = fields.filter(({ isNumeric }) => isNumeric).map(({ path }) => path);
  const measure = numericPaths.find((path) => path === chosenMeasure);
  return (
    <div class="grid">
      <div class="toolbar panel-controls">
        <Select label="Group by" options={toOptions(paths)} value={field} onChange={setField} />
        {numericPaths.length > 0 && (
          <Select<string | undefined>
            label="Statistics of"
            options={[
              [undefined, roles.rating ? "The rating" : "Nothing"],
              ...toOptions(numericPaths),
            ]}
            value={measure}
            onChange={setMeasure}
          />
        )}
      </div>
      {roles.rating && field !== roles.rating && <GroupRanking key={field} field={field} />}
      <GroupBreakdown key={`${field} ${measure}`} field={field} measure={measure} />
    </div>
  );
}
