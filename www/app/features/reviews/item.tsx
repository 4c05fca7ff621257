import { useState } from "preact/hooks";
import type { Review } from "starfold";
import { LinkButton } from "../../components/controls.tsx";
import { ProductLink } from "../../components/drill-down.tsx";
import { findExcerptSpan, Highlight } from "../../components/highlight.tsx";
import { formatDay, formatInteger } from "../../format/values.ts";
import { useStore } from "../../state/app-store.ts";
import { formatRating, getSentimentName } from "../../state/ratings.ts";
import { useSession } from "../../state/session.ts";
import { decodeMarkup } from "./decode-markup.ts";

const EXCERPT_LENGTH = 420;
const EXCERPT_LEAD = 140;

/** One review. A long one shows an excerpt around its first match until it is expanded. */
export function ReviewItem({ review }: { review: Review }) {
  const { dataset } = useSession();
  const { host } = useStore();
  const [isExpanded, setIsExpanded] = useState(false);
  const { rating, sentiment, time, product, helpful, votes } = review;
  const title = decodeMarkup(review.title, review.matches.title);
  const { text, matches } = decodeMarkup(review.text, review.matches.text);
  const [match] = matches;
  const lateMatch = match && match[1] > EXCERPT_LENGTH ? match : undefined;
  const excerpt = findExcerptSpan(text, lateMatch, EXCERPT_LEAD, EXCERPT_LENGTH);
  const isTruncated = excerpt[1] - excerpt[0] < text.length - 1;
  const onActivate = ({ target }: Event) => {
    if (!(target as Element).closest("button")) host?.onReviewClick(review);
  };
  return (
    <article
      class={`review ${getSentimentName(sentiment)}`}
      part="review"
      tabIndex={host && 0}
      onClick={onActivate}
      onKeyDown={(event) => event.key === "Enter" && onActivate(event)}
    >
      <div class="review-metadata">
        {rating != null && <b class="text-sentiment">{formatRating(rating, dataset)}</b>}
        {time != null && <span>{formatDay(time)}</span>}
        {product != null && product !== "" && (
          <ProductLink id={product} name={review.productName} />
        )}
        {!!(votes ?? helpful) && (
          <span>
            {formatInteger(helpful)}
            {votes ? ` of ${formatInteger(votes)}` : ""} found it helpful
          </span>
        )}
      </div>
      <div dir="auto">
        {title.text && (
          <h3>
            <Highlight {...title} />
          </h3>
        )}
        <p>
          <Highlight
            text={text}
            matches={matches}
            within={isTruncated && !isExpanded ? excerpt : undefined}
          />{" "}
          {isTruncated && (
            <LinkButton variant="caption" onClick={() => setIsExpanded(!isExpanded)}>
              {isExpanded ? "Show less" : "Show all"}
            </LinkButton>
          )}
          {!text && !title.text && <span class="caption">No text</span>}
        </p>
      </div>
    </article>
  );
}
