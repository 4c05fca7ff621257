import type { Standing } from "starfold";
import { Panel } from "../../components/panel.tsx";
import { EmptyState, QueryResult } from "../../components/query-result.tsx";
import { csvColumn, numberColumn, Table } from "../../components/table.tsx";
import { formatDecimal, formatInteger } from "../../format/values.ts";
import { createFieldAccessor } from "../../state/fields.ts";
import { useSelectionQuery } from "../../state/query.ts";
import { useSession } from "../../state/session.ts";
import { GroupLink } from "./group-link.tsx";

const HELP = `Rated is the number of a group's reviews that have a rating. The adjusted rating pulls
  each group's mean towards the overall mean, the more so the fewer reviews it has, so that one
  review cannot top the list. “Could be chance” marks a group that is not clearly different from the
  rest.`;

const LISTS = [
  { key: "worst", title: "Worst rated", sentiment: "negative" },
  { key: "best", title: "Best rated", sentiment: "positive" },
] as const;

/** The worst and the best groups of `field`. */
export function GroupRanking({ field }: { field: string }) {
  const { isProduct, expr } = createFieldAccessor(field, useSession().dataset);
  const query = useSelectionQuery(["group ranking", field], (bag) =>
    bag.ranking({ by: isProduct ? undefined : expr, k: 8 }),
  );
  const renderName = ({ key, name, significant }: Standing) => (
    <>
      <GroupLink field={field} value={key} name={name} />{" "}
      {!significant && <span class="caption nowrap">could be chance</span>}
    </>
  );
  return LISTS.map(({ key, title, sentiment }) => (
    <Panel key={key} title={title} help={HELP} variant={`half ${sentiment}`}>
      <QueryResult query={query} lines={7}>
        {(ranking) => {
          if (!ranking.enoughData) {
            return (
              <EmptyState title="Not enough data">
                Too few groups have several rated reviews.
              </EmptyState>
            );
          }
          if (ranking[key].length === 0) return <EmptyState title="Nothing stands out" />;
          return (
            <Table<Standing>
              label={title}
              rows={ranking[key]}
              columns={[
                { name: field, value: ({ key }) => key, render: renderName },
                isProduct && csvColumn("Name", ({ name }) => name),
                numberColumn("Rated", ({ reviews }) => reviews, formatInteger),
                numberColumn("Mean", ({ mean }) => mean, formatDecimal, "optional"),
                numberColumn(
                  "Adjusted",
                  ({ shrunkMean }) => shrunkMean,
                  formatDecimal,
                  "emphasized",
                ),
                csvColumn("Beyond chance", ({ significant }) => significant),
              ]}
            />
          );
        }}
      </QueryResult>
    </Panel>
  ));
}
