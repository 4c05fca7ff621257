import type { Summary } from "starfold";
import { createRangeFormatter, formatInteger } from "../format/values.ts";
import { type Column, numberColumn, Table } from "./table.tsx";

/** The meaning of the columns of {@link SummaryTable}. */
export const SUMMARY_HELP = `Count is how many have a value; the rest are skipped. Spread is the
  standard deviation: about how far a typical value lies from the mean. A quarter of the values lie
  below 25%, half below the median and three quarters below 75%.`;

const MAX_ROWS = 100;

const STATISTICS = [
  ["mean", "Mean", ""],
  ["std", "Spread", "optional"],
  ["min", "Min", ""],
  ["25%", "25%", "optional"],
  ["50%", "Median", ""],
  ["75%", "75%", "optional"],
  ["max", "Max", ""],
] as const;

type Row = readonly [name: string, summary: Summary];

/** A row of statistics for each measure. */
export function SummaryTable({ rows }: { rows: Row[] }) {
  const statisticColumns = STATISTICS.map(
    ([key, name, variant]): Column<Row> => ({
      name,
      variant: `number ${variant}`,
      value: ([, summary]) => summary[key],
      render: ([, summary]) =>
        createRangeFormatter(Number(summary.max) - Number(summary.min))(summary[key]),
    }),
  );
  return (
    <Table<Row>
      label="Statistics"
      variant="summaries"
      rows={rows.slice(0, MAX_ROWS)}
      createCsv={(writeRows) => writeRows(rows)}
      columns={[
        { name: "Measure", value: ([name]) => name },
        numberColumn("Count", ([, { count }]) => count, formatInteger),
        ...statisticColumns,
      ]}
    />
  );
}
