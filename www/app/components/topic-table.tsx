// The table of topics, themes and phrases that affect the rating.
import type { ComponentChildren } from "preact";
import type { Period, Topic } from "starfold";
import { formatInteger, formatSigned } from "../format/values.ts";
import { useSession } from "../state/session.ts";
import { canDrawSparkline, Sparkline } from "./charts/sparkline.tsx";
import { findExcerptSpan, Highlight } from "./highlight.tsx";
import { type Column, csvColumn, numberColumn, Table } from "./table.tsx";

interface Props<T extends Topic> {
  label: string;
  /** The header of the first column. */
  nameHeader: string;
  topics: T[];
  periods: Period[];
  renderName(topic: T): ComponentChildren;
  shareColumn: Column<T>;
  hasGapColumn?: boolean;
  actionsColumn?: Column<T>;
}

const TREND_LABELS: Partial<Record<Topic["trend"], string>> = {
  rising: "↑ Rising",
  falling: "↓ Falling",
};

/** Each topic with a quote, its review count, its share, its rating gap and its trend. */
export function TopicTable<T extends Topic>(props: Props<T>) {
  const { label, nameHeader, topics, periods, renderName, hasGapColumn = true } = props;
  const hasRatings = !!useSession().dataset.source.fields.rating;
  const renderNameCell = (topic: T) => {
    const [quote] = topic.quotes;
    const trend = TREND_LABELS[topic.trend];
    return (
      <>
        {renderName(topic)} {trend && <span class="trend">{trend}</span>}
        {quote && (
          <p class="quote truncate" dir="auto">
            <Highlight
              text={quote.text}
              matches={[quote.match]}
              within={findExcerptSpan(quote.text, quote.match, 22, 120)}
            />
          </p>
        )}
      </>
    );
  };
  return (
    <Table<T>
      label={label}
      variant="topics"
      rows={topics}
      columns={[
        { name: nameHeader, value: ({ name }) => name, render: renderNameCell },
        numberColumn("Reviews", ({ reviews }) => reviews, formatInteger),
        props.shareColumn,
        hasRatings && {
          ...numberColumn("Rating gap", ({ gap }) => gap, formatSigned, "optional"),
          isCsvOnly: !hasGapColumn,
        },
        hasRatings && csvColumn("Gap, low", ({ interval }) => interval?.[0]),
        hasRatings && csvColumn("Gap, high", ({ interval }) => interval?.[1]),
        hasRatings && csvColumn("Effect on mean rating", ({ impact }) => impact),
        periods.length > 2 && {
          name: "Trend",
          isCsvOnly: !canDrawSparkline(periods),
          variant: "number optional trend-cell",
          value: ({ trend }) => trend,
          render: ({ series, trend }) => (
            <Sparkline series={series} periods={periods} label={trend} />
          ),
        },
        props.actionsColumn,
      ]}
    />
  );
}
