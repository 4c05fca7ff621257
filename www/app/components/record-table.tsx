import type { Bag, Row } from "starfold";
import { formatCount, formatInteger, formatValue } from "../format/values.ts";
import { useQuery } from "../state/query.ts";
import { useControl } from "../state/session.ts";
import { Button } from "./controls.tsx";
import { EmptyState, QueryResult } from "./query-result.tsx";
import { type Column, Table } from "./table.tsx";
import { writeRecordsCsv } from "./table-csv.ts";

const MAX_COLUMNS = 60;
const MAX_CELL_LENGTH = 300;
const MIN_TOOLTIP_LENGTH = 40;

interface Props {
  /** The name under which the current page is kept. */
  name: string;
  bag: Bag;
  /** JSON that identifies the records of `bag`. */
  queryKey: unknown;
  pageSize: number;
  /** Fields whose objects get a column for each key. */
  expandedFields?: string[];
}

/** A paginated table of records. */
export function RecordTable({ name, bag, queryKey, pageSize, expandedFields = [] }: Props) {
  const key = JSON.stringify(queryKey);
  const [position, setPosition] = useControl(`${name}.page`, { key, offset: 0 });
  const offset = position.key === key ? position.offset : 0;
  const page = useQuery(["records", name, key, offset], () => ({
    compute: (options) => bag.take(pageSize, { ...options, offset }),
  }));
  const { result: total } = useQuery(["record count", name, key], () => bag.count());
  return (
    <QueryResult query={page} lines={pageSize * 0.85}>
      {(records) => {
        if (records.length === 0) return <EmptyState title="No records" />;
        const rows = records.map((record) => toRow(record, expandedFields));
        const names = [...new Set(rows.flatMap(Object.keys))];
        return (
          <div class="stack">
            <Table
              label="Records"
              variant="records"
              createCsv={() => writeRecordsCsv(bag, expandedFields)}
              rows={rows}
              columns={names.slice(0, MAX_COLUMNS).map((name) => createColumn(name, rows))}
            />
            <div class="row">
              <span class="caption">
                {formatInteger(offset + 1)}–{formatInteger(offset + rows.length)}
                {total !== undefined && ` of ${formatCount(total, "record")}`}
                {names.length > MAX_COLUMNS &&
                  `; ${MAX_COLUMNS} of ${formatInteger(names.length)} fields`}
              </span>
              <Button
                variant="align-end"
                disabled={offset === 0}
                onClick={() => setPosition({ key, offset: offset - pageSize })}
              >
                Previous
              </Button>
              <Button
                disabled={offset + pageSize >= (total ?? 0)}
                onClick={() => setPosition({ key, offset: offset + pageSize })}
              >
                Next
              </Button>
            </div>
          </div>
        );
      }}
    </QueryResult>
  );
}

const isObject = (value: unknown): value is Row =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function toRow(record: Row, expandedFields: string[]): Row {
  if (!isObject(record)) return { value: record };
  return Object.fromEntries(
    Object.entries(record).flatMap(([name, value]) =>
      expandedFields.includes(name) && isObject(value)
        ? Object.entries(value).map(([key, item]) => [`${name}.${key}`, item])
        : [[name, value]],
    ),
  );
}

function createColumn(name: string, rows: Row[]): Column<Row> {
  const value = (row: Row) => (Object.hasOwn(row, name) ? row[name] : undefined);
  const isNumeric = rows.every((row) => value(row) == null || typeof value(row) === "number");
  const render = (row: Row) => {
    const text = formatValue(value(row)).slice(0, MAX_CELL_LENGTH);
    return (
      <span title={text.length > MIN_TOOLTIP_LENGTH ? text : undefined}>
        {text || <span class="text-muted">–</span>}
      </span>
    );
  };
  return { name, value, render, variant: isNumeric ? "number" : undefined };
}
