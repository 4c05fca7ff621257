// Links from a figure to the reviews that it counts.
import type { ComponentChildren } from "preact";
import type { Label, Period, PeriodUnit } from "starfold";
import type { DrillDown } from "../state/route.ts";
import { useSession } from "../state/session.ts";
import { useIsStaticExport } from "../state/static-export.ts";
import { formatPeriod } from "./charts/periods.ts";
import { LinkButton } from "./controls.tsx";

/** Returns a function that opens the review drawer. */
export function useDrillDown(): (drillDown: DrillDown) => void {
  const { route } = useSession();
  return (drillDown) => {
    route.value = { view: route.value.view, drillDown };
  };
}

/** Returns a function that opens the reviews of a period. */
export function usePeriodDrillDown(unit: PeriodUnit): (period: Period) => void {
  const openDrillDown = useDrillDown();
  return (period) =>
    openDrillDown({
      title: formatPeriod(unit, period),
      selection: { from: period.start, to: period.end },
    });
}

/** A link that opens the review drawer. Its text is `title` unless it has children. */
export function DrillDownLink(
  props: DrillDown & { variant?: string; children?: ComponentChildren },
) {
  const { variant, children = props.title, ...drillDown } = props;
  const openDrillDown = useDrillDown();
  if (useIsStaticExport()) return <span class={variant}>{children}</span>;
  return (
    <LinkButton variant={variant} onClick={() => openDrillDown(drillDown)}>
      {children}
    </LinkButton>
  );
}

/** Returns a function that gives a product's name, or else its id, and records it for filter chips. */
export function useProductLabel(): (id: Label, name?: string | null) => string {
  const { productNames } = useSession().dataset;
  return (id, name) => {
    if (name) productNames.set(id, name);
    return name ?? String(id);
  };
}

/** A link to a product's reviews. */
export function ProductLink({ id, name }: { id: Label; name?: string | null }) {
  return <DrillDownLink title={useProductLabel()(id, name)} selection={{ products: [id] }} />;
}
