// Renders the optional report sections: those of `--include` and a recipe's themes.
import type {
  Contrast,
  Report,
  Shift,
  Standing,
  Topic,
  TopicSummary,
  Topics,
} from "../lib/index.ts";
import { type Cell, renderSection, toPercentCell } from "./terminal.ts";

/** Renders the sections of each optional analysis in `report`. */
export function renderAnalyses(report: Report): string[] {
  const { complaints, themes, compare, timeline, trends, ranking, helpfulness, duplicates } =
    report;
  return [
    report.topics && renderTopicLists(report.topics),
    themes && renderTopics("Themes", themes.themes),
    complaints &&
      renderAnalysis("Complaints and praise", complaints, [
        renderTopics("Complaints", complaints.complaints),
        renderTopics("Praise", complaints.praise),
      ]),
    compare &&
      renderAnalysis("Comparison", compare, [
        renderContrasts("Said more in negative reviews", compare.a),
        renderContrasts("Said more in positive reviews", compare.b),
      ]),
    timeline &&
      renderAnalysis("Timeline", { enoughData: timeline.periods.length > 0 }, [
        renderSection(
          `Reviews by ${timeline.unit}`,
          ["from", "reviews", "mean"],
          timeline.periods.map(({ start, reviews, mean }) => [start, reviews, mean]),
        ),
      ]),
    trends &&
      renderAnalysis("Trends", trends, [
        renderShifts("Rising", trends.rising),
        renderShifts("Falling", trends.falling),
      ]),
    ranking &&
      renderAnalysis("Ranking", ranking, [
        renderRankedGroups("Best", ranking.best),
        renderRankedGroups("Worst", ranking.worst),
      ]),
    helpfulness &&
      renderAnalysis("Helpfulness", helpfulness, [
        renderSection(
          "Helpfulness by length",
          ["at least", "reviews", "voted on", "helpful"],
          helpfulness.byLength.map((bin) => [bin.minLength, bin.reviews, bin.voted, bin.helpful]),
        ),
      ]),
    duplicates &&
      renderSection("Duplicates", [], [[duplicates.duplicates, "repeat an earlier review"]]),
  ].flatMap((sections) => sections ?? []);
}

/** Returns `sections`, or a status line if a requested analysis has no rows. */
function renderAnalysis(
  name: string,
  { enoughData }: { enoughData: boolean },
  sections: string[][],
): string[] {
  if (!enoughData) return [`${name}: not enough data.`];
  return sections.flat().length > 0 ? sections.flat() : [`${name}: nothing stands out.`];
}

function renderTopicLists(topics: Topics): string[] {
  const { complaints, praise, requests, coverage, negative, sentimentInferred } = topics;
  const renderList = (title: string, population: string, rows: TopicSummary[]) =>
    renderSection(
      title,
      ["", "reviews", `of ${population}`, "gap", "trend", "keywords"],
      rows.map((row) => [
        row.name,
        row.reviews,
        toPercentCell(row.sideShare),
        row.gap,
        row.trend === "unknown" ? "" : row.trend,
        row.keywords.slice(0, 4).join(", "),
      ]),
    );
  const source = sentimentInferred ? ", inferred from the text" : "";
  const coverageRow = [toPercentCell(coverage.share), `of the negative reviews${source}`];
  return renderAnalysis("Topics", { enoughData: topics.reviews > 0 }, [
    renderList("Complaint topics", "negative", complaints),
    complaints.length > 0 && negative > 0 ? renderSection("Coverage", [], [coverageRow]) : [],
    renderList("Praise topics", "positive", praise),
    renderList("Requests", "all", requests),
  ]);
}

function renderTopics(title: string, rows: Topic[]): string[] {
  return renderSection(
    title,
    ["", "reviews", "share", "mean with", "without", "trend"],
    rows.map((row) => [
      row.name,
      row.reviews,
      toPercentCell(row.share),
      row.meanWith,
      row.meanWithout,
      row.trend,
    ]),
  );
}

function renderContrasts(title: string, rows: Contrast[]): string[] {
  return renderSection(
    title,
    ["", "negative", "positive", "z"],
    rows.map((row) => [row.phrase, row.a, row.b, row.z]),
  );
}

function renderShifts(title: string, rows: Shift[]): string[] {
  return renderSection(
    title,
    ["", "since", "before", "after"],
    rows.map((row) => [row.phrase, row.since, toPercentCell(row.before), toPercentCell(row.after)]),
  );
}

function renderRankedGroups(title: string, rows: Standing[]): string[] {
  const toCells = (row: Standing): Cell[] => [
    row.name ?? String(row.key),
    row.reviews,
    row.mean,
    row.shrunkMean,
    row.significant ? "" : "could be chance",
  ];
  return renderSection(title, ["", "reviews", "mean", "adjusted"], rows.map(toCells));
}
