import type { Computation } from "../execution/computation.ts";
import type { Source } from "../execution/source.ts";
import type {
  Comparison,
  Complaints,
  Duplicates,
  Helpfulness,
  Ranking,
  Reading,
  Report,
  ReviewPage,
  Selection,
  SelectionProfile,
  ThemeCounts,
  Themes,
  Timeline,
  TopicChanges,
  Topics,
  Trends,
} from "../generated/types.ts";
import * as topics from "../topics/requests.ts";
import { rejectExtraArguments } from "../validation/arguments.ts";
import { createReport, type ReportOptions } from "./report.ts";
import * as requests from "./requests.ts";

/** The analyses of a bag whose records are reviews. */
export class Analyses {
  readonly #source: Source;

  /** The base class of `Bag`. */
  constructor(source: Source) {
    this.#source = source;
  }

  /** Counts, statistics and top phrases, with any further analyses that are included. */
  report(options: ReportOptions = {}): Computation<Report> {
    return createReport(this.#source, options);
  }

  /** The topics that people complain about, praise and request, whatever words they use. */
  topics(options: topics.TopicOptions = {}): Computation<Topics> {
    return topics.findTopics(this.#source, options);
  }

  /** Each topic's share in two selections, and whether it changed. */
  topicChanges(options: topics.TopicChangeOptions = {}): Computation<TopicChanges> {
    return topics.findTopicChanges(this.#source, options);
  }

  /** What people complain about and praise, by how far it moves the overall rating. */
  complaints(options: requests.ComplaintOptions = {}): Computation<Complaints> {
    return requests.findComplaints(this.#source, options);
  }

  /** The phrases that distinguish two selections: by default, negative and positive reviews. */
  compare(options: requests.CompareOptions = {}): Computation<Comparison> {
    return requests.compareSides(this.#source, options);
  }

  /** Reviews and their mean rating per period. */
  timeline(options: requests.TimelineOptions = {}): Computation<Timeline> {
    return requests.computeTimeline(this.#source, options);
  }

  /** The phrases whose share of reviews has risen or fallen. */
  trends(options: requests.TrendOptions = {}): Computation<Trends> {
    return requests.findTrends(this.#source, options);
  }

  /** The profile of each named group of phrases. */
  themes(
    themes: Themes,
    options: Reading & requests.TimelineOptions = {},
  ): Computation<ThemeCounts> {
    return requests.countThemes(this.#source, themes, options);
  }

  /** The share, rating gap, trend and products of a selection within the bag's reviews. */
  profile(
    selection: Selection,
    options: Reading & requests.TimelineOptions = {},
  ): Computation<SelectionProfile> {
    return requests.profileSelection(this.#source, selection, options);
  }

  /** The best and worst products, or other groups, by a shrunk mean rating. */
  ranking(options: requests.RankingOptions = {}): Computation<Ranking> {
    return requests.rankGroups(this.#source, options);
  }

  /** Helpfulness against length and against rating. */
  helpfulness(...surplus: []): Computation<Helpfulness> {
    rejectExtraArguments("helpfulness", surplus);
    return requests.createAnalysis(this.#source, "helpfulness", null);
  }

  /** How many reviews repeat an earlier one. */
  duplicates(...surplus: []): Computation<Duplicates> {
    rejectExtraArguments("duplicates", surplus);
    return requests.createAnalysis(this.#source, "duplicates", null);
  }

  /** A page of reviews, with the offsets of phrase and search matches. */
  reviews(options: requests.ReviewOptions = {}): Computation<ReviewPage> {
    return requests.readReviewPage(this.#source, options);
  }
}
