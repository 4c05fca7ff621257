import type { Report } from "starfold";
import { Panel } from "../../components/panel.tsx";
import { QueryResult } from "../../components/query-result.tsx";
import { SUMMARY_HELP, SummaryTable } from "../../components/summary-table.tsx";
import { capitalize, formatInteger } from "../../format/values.ts";
import type { QueryState } from "../../state/query.ts";

const MEASURES = ["rating", "helpfulness", "length"] as const;

const HELP = `${SUMMARY_HELP} Helpfulness is helpful votes over all votes. Length is in characters.`;

/** The statistics of rating, helpfulness and length. */
export function StatisticsPanel({ query, width }: { query: QueryState<Report>; width?: string }) {
  return (
    <Panel title="Statistics" variant={width} help={HELP}>
      <QueryResult query={query} lines={4}>
        {({ describe, meanLength }) => (
          <div class="stack">
            <SummaryTable
              rows={MEASURES.flatMap((key) =>
                describe[key] ? [[capitalize(key), describe[key]] as const] : [],
              )}
            />
            {!!meanLength?.helpful && !!meanLength.other && (
              <p class="text-muted">
                Reviews that readers found helpful run to <b>{formatInteger(meanLength.helpful)}</b>{" "}
                characters on average, the others to <b>{formatInteger(meanLength.other)}</b>.
              </p>
            )}
          </div>
        )}
      </QueryResult>
    </Panel>
  );
}
