import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { intersectSelections } from "starfold";
import { Button, IconButton } from "../../components/controls.tsx";
import { RecordTable } from "../../components/record-table.tsx";
import type { DrillDown } from "../../state/route.ts";
import { describeSelection } from "../../state/selection.ts";
import { useSession } from "../../state/session.ts";
import { ReviewList, type SortOrder } from "./list.tsx";
import { SelectionProfile } from "./selection-profile.tsx";

const FIRST_ORDER = { negative: "Lowest rating", positive: "Highest rating" } as const;

/** The reviews of the route's drill-down, in a modal dialog over the view. */
export function Drawer() {
  const { route } = useSession();
  const { view, drillDown } = route.value;
  const close = () => {
    route.value = { view };
  };
  return drillDown ? <DrawerDialog drillDown={drillDown} close={close} /> : null;
}

function DrawerDialog({ drillDown, close }: { drillDown: DrillDown; close(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // close() returns the focus to the opener, which removal alone does not.
    return () => element?.close();
  }, []);
  useLayoutEffect(() => dialog.current?.scrollTo(0, 0), [drillDown]);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape does what a click on the backdrop does
    <dialog
      ref={dialog}
      class="drawer"
      part="drawer"
      aria-label={drillDown.title}
      onClick={({ target }) => target === dialog.current && close()}
      onClose={() => dialog.current && close()}
    >
      <section>
        <header>
          <h2 dir="auto">{drillDown.title}</h2>
          <IconButton icon="close" label="Close" onClick={close} />
        </header>
        <DrawerContents key={drillDown} drillDown={drillDown} close={close} />
      </section>
    </dialog>
  );
}

function DrawerContents({ drillDown, close }: { drillDown: DrillDown; close(): void }) {
  const { dataset, filters, setFilters, selected, selectedKey } = useSession();
  const { within = {}, sentiment, description } = drillDown;
  const selection = intersectSelections(within, drillDown.selection);
  const [order, setOrder] = useState<SortOrder>(
    sentiment ? FIRST_ORDER[sentiment] : "Order in file",
  );
  const applyAsFilter = () => {
    setFilters(intersectSelections(filters.value, selection));
    close();
  };
  return (
    <>
      {description && <p class="text-muted">{description}</p>}
      {dataset.hasReviews && <SelectionProfile drillDown={drillDown} />}
      <div class="row">
        <Button onClick={applyAsFilter}>Filter every view by this</Button>
        <span class="caption">{describeSelection(selection, dataset)}</span>
      </div>
      {dataset.hasReviews ? (
        <ReviewList selection={selection} order={order} onOrderChange={setOrder} />
      ) : (
        <RecordTable
          name="drawer"
          bag={selected.value.where(selection)}
          queryKey={[selectedKey.value, selection]}
          pageSize={20}
        />
      )}
    </>
  );
}
