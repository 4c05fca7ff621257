import {
  type Bag,
  col,
  compute,
  count,
  first,
  it,
  max,
  mean,
  median,
  min,
  role,
  std,
  when,
} from "starfold";
import { Button } from "../../components/controls.tsx";
import { Panel } from "../../components/panel.tsx";
import { QueryResult } from "../../components/query-result.tsx";
import {
  type Column,
  csvColumn,
  meterColumn,
  numberColumn,
  Table,
} from "../../components/table.tsx";
import { formatDecimal, formatInteger, formatNumber, formatPercent } from "../../format/values.ts";
import { createFieldAccessor } from "../../state/fields.ts";
import { useSelectionQuery } from "../../state/query.ts";
import { useControl, useSession } from "../../state/session.ts";
import { GroupLink } from "./group-link.tsx";

const DEFAULT_ROW_LIMIT = 25;
const MAX_ROW_LIMIT = 200;

const HELP = `Each value of the field, with how many records have it. Spread is the standard
  deviation. Negative and positive are shares of the group’s rated reviews. A heading sorts all
  groups, not just those shown.`;

function createReducers(measure: string | undefined) {
  const value = measure === undefined ? role("score") : col(measure);
  const shareOf = (sentiment: number) =>
    mean(when(role("sentiment").eq(sentiment), 1).when(role("sentiment").isNotNull(), 0));
  return {
    count: count(),
    mean: mean(value),
    std: std(value, { ddof: 1 }),
    min: min(value.toNumber()),
    median: median(value),
    max: max(value.toNumber()),
    negative: shareOf(-1),
    positive: shareOf(1),
  };
}

type Statistic = keyof ReturnType<typeof createReducers>;
type Group = [key: unknown, values: Record<Statistic, number | null> & { name: string | null }];

/** The count and statistics of each group, sortable. `measure` is the rating by default. */
export function GroupBreakdown({ field, measure }: { field: string; measure: string | undefined }) {
  const { dataset, selected } = useSession();
  const controlName = `groups.${JSON.stringify([field, measure])}`;
  const [order, setOrder] = useControl(`${controlName}.order`, {
    by: "count" as Statistic,
    descending: true,
  });
  const [limit, setLimit] = useControl(`${controlName}.limit`, DEFAULT_ROW_LIMIT);
  const { expr, isProduct } = createFieldAccessor(field, dataset);

  function listGroups(bag: Bag, k: number) {
    const sortValue = it.at(1).get<number>(order.by);
    // topk skips a missing key, such as the spread of one review, so those groups sort last.
    const sortKey = (order.descending ? sortValue : sortValue.neg()).fillNull(-Number.MAX_VALUE);
    return bag
      .perReview()
      .foldby(expr, { ...createReducers(measure), name: first(role("productName")) })
      .topk(k, sortKey);
  }
  const query = useSelectionQuery(["groups", field, measure, order, limit], (bag) => {
    const groupCount = bag.perReview().foldby(expr, count()).count();
    return {
      compute: (options) => compute({ groups: listGroups(bag, limit), groupCount }, options),
    };
  });

  const makeSortable = (by: Statistic, column: Column<Group>): Column<Group> => ({
    ...column,
    sort: {
      order: order.by === by ? (order.descending ? "descending" : "ascending") : undefined,
      toggle: () => setOrder({ by, descending: order.by !== by || !order.descending }),
    },
  });
  const statisticColumn = (
    by: Statistic,
    name: string,
    format: typeof formatInteger,
    variant = "optional",
  ) =>
    makeSortable(
      by,
      numberColumn(name, ([, values]) => values[by], format, `wide ${variant}`),
    );
  const hasRatings = !!dataset.source.fields.rating;
  const hasMeasure = measure !== undefined;
  const hasStatistics = hasMeasure || hasRatings;

  return (
    <Panel
      title={`By ${field}`}
      subtitle={hasStatistics && `With statistics of ${measure ?? "the rating"}`}
      help={HELP}
    >
      <QueryResult query={query} lines={10}>
        {({ groups, groupCount }) => (
          <div class="stack">
            <Table<Group>
              label={`By ${field}`}
              rows={groups}
              createCsv={(writeRows) =>
                listGroups(selected.value, Number.MAX_SAFE_INTEGER).compute().then(writeRows)
              }
              columns={[
                {
                  name: field,
                  value: ([key]) => key,
                  render: ([key, { name }]) => <GroupLink field={field} value={key} name={name} />,
                },
                isProduct && csvColumn("Name", ([, { name }]) => name),
                makeSortable(
                  "count",
                  meterColumn<Group>("Count", ([, { count }]) => count ?? 0, formatInteger, groups),
                ),
                hasStatistics && statisticColumn("mean", "Mean", formatDecimal, ""),
                hasStatistics && statisticColumn("std", "Spread", formatDecimal),
                hasMeasure && statisticColumn("min", "Min", formatNumber),
                hasStatistics && statisticColumn("median", "Median", formatNumber),
                hasMeasure && statisticColumn("max", "Max", formatNumber),
                hasRatings && statisticColumn("negative", "Negative", formatPercent, ""),
                hasRatings && statisticColumn("positive", "Positive", formatPercent),
              ]}
            />
            {groupCount > groups.length && (
              <div class="row">
                <span class="caption">
                  {formatInteger(groups.length)} of {formatInteger(groupCount)} groups
                </span>
                {limit < MAX_ROW_LIMIT && (
                  <Button onClick={() => setLimit(MAX_ROW_LIMIT)}>Show more</Button>
                )}
              </div>
            )}
          </div>
        )}
      </QueryResult>
    </Panel>
  );
}
