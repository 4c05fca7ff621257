// A virtualized list: a page is queried when it nears the viewport, and unmounted when it is far.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ReviewOptions, Selection } from "starfold";
import { Select } from "../../components/controls.tsx";
import { EmptyState, QueryResult } from "../../components/query-result.tsx";
import { formatCount } from "../../format/values.ts";
import type { Source } from "../../state/dataset.ts";
import { useSelectionQuery } from "../../state/query.ts";
import { useSession } from "../../state/session.ts";
import { ReviewItem } from "./item.tsx";

const PAGE_SIZE = 25;
const ESTIMATED_ITEM_HEIGHT = 90;

/** Each order's options, and the role that it needs. */
const SORT_ORDERS = {
  "Order in file": { sort: "source" },
  "Most helpful": { sort: "helpful", descending: true, role: "helpful" },
  Newest: { sort: "time", descending: true, role: "time" },
  Oldest: { sort: "time", role: "time" },
  "Lowest rating": { sort: "rating", role: "rating" },
  "Highest rating": { sort: "rating", descending: true, role: "rating" },
  Longest: { sort: "length", descending: true, role: "text" },
  Shortest: { sort: "length", role: "text" },
} satisfies Record<string, OrderDefinition>;

type OrderDefinition = Pick<ReviewOptions, "sort" | "descending"> & {
  role?: keyof Source["fields"];
};

/** The label of a sort order. */
export type SortOrder = keyof typeof SORT_ORDERS;

interface ListQuery {
  /** Narrows the app's selection. */
  selection: Selection;
  order: SortOrder;
}

function usePage({ selection, order }: ListQuery, pageIndex: number) {
  const { recipe, unfiltered } = useSession();
  const { sort, descending }: OrderDefinition = SORT_ORDERS[order];
  const page = { sort, descending, offset: pageIndex * PAGE_SIZE, limit: PAGE_SIZE };
  // Both selections are passed to `reviews`, which marks their matches.
  const all = [recipe.value.selection ?? {}, selection];
  return useSelectionQuery(["reviews", selection, page], (_, reading) =>
    unfiltered.value.reviews({ ...reading, ...page, selection: { all } }),
  );
}

/** The selected reviews that are also in `selection`, with their matches marked. */
export function ReviewList(props: ListQuery & { onOrderChange(order: SortOrder): void }) {
  const { dataset, selectedKey } = useSession();
  const orders = (Object.entries(SORT_ORDERS) as [SortOrder, OrderDefinition][])
    .filter(([, { role }]) => !role || dataset.source.fields[role])
    .map(([order]) => order);
  const order = orders.includes(props.order) ? props.order : "Order in file";
  const listQuery = { selection: props.selection, order };
  const firstPage = usePage(listQuery, 0);
  const total = firstPage.result?.total;
  const list = useRef<HTMLDivElement>(null);
  const listKey = JSON.stringify([selectedKey.value, listQuery]);
  // A different list starts at its top.
  useLayoutEffect(() => {
    if (list.current && list.current.getBoundingClientRect().top < 0) list.current.scrollIntoView();
  }, [listKey]);
  return (
    <div ref={list} class="review-list">
      <header>
        <h2>{total === undefined ? "Reviews" : formatCount(total, "review")}</h2>
        <Select
          label="Sort by"
          options={orders.map((name) => [name, name] as const)}
          value={order}
          onChange={props.onOrderChange}
        />
      </header>
      <QueryResult query={firstPage} lines={12}>
        {({ total }) =>
          total === 0 ? (
            <EmptyState title="No reviews match">
              Try a shorter search, or remove a filter.
            </EmptyState>
          ) : (
            <PageList key={listKey} listQuery={listQuery} total={total} />
          )
        }
      </QueryResult>
    </div>
  );
}

function PageList({ listQuery, total }: { listQuery: ListQuery; total: number }) {
  const [lastVisibleIndex, setLastVisibleIndex] = useState(0);
  const pageCount = Math.min(Math.ceil(total / PAGE_SIZE), lastVisibleIndex + 2);
  return Array.from({ length: pageCount }, (_, pageIndex) => (
    <PageSlot
      key={pageIndex}
      listQuery={listQuery}
      pageIndex={pageIndex}
      onVisible={() => setLastVisibleIndex((last) => Math.max(last, pageIndex))}
    />
  ));
}

interface PageProps {
  listQuery: ListQuery;
  pageIndex: number;
}

/** Renders a page near the viewport, and a placeholder of its height elsewhere. */
function PageSlot({ onVisible, ...pageProps }: PageProps & { onVisible(): void }) {
  const slot = useRef<HTMLDivElement>(null);
  const [placeholderHeight, setPlaceholderHeight] = useState(
    pageProps.pageIndex === 0 ? undefined : PAGE_SIZE * ESTIMATED_ITEM_HEIGHT,
  );
  useLayoutEffect(() => {
    const element = slot.current as HTMLElement;
    const observer = new IntersectionObserver(
      (entries) => {
        const isNear = entries.at(-1)?.isIntersecting || element.matches(":focus-within");
        setPlaceholderHeight(isNear ? undefined : element.offsetHeight);
        if (isNear) onVisible();
      },
      { root: element.closest("dialog"), rootMargin: "100% 0px" },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={slot} style={{ height: placeholderHeight && `${placeholderHeight}px` }}>
      {placeholderHeight === undefined && <Page {...pageProps} />}
    </div>
  );
}

function Page({ listQuery, pageIndex }: PageProps) {
  return (
    <QueryResult query={usePage(listQuery, pageIndex)} lines={PAGE_SIZE * 2.5}>
      {({ reviews }) => reviews.map((review, index) => <ReviewItem key={index} review={review} />)}
    </QueryResult>
  );
}
