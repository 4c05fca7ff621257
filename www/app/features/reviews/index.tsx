import { useControl } from "../../state/session.ts";
import { ReviewList, type SortOrder } from "./list.tsx";

/** The selected reviews. */
export function ReviewsView() {
  const [order, setOrder] = useControl<SortOrder>("reviews.order", "Order in file");
  return <ReviewList selection={{}} order={order} onOrderChange={setOrder} />;
}
