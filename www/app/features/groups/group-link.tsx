import { DrillDownLink, ProductLink } from "../../components/drill-down.tsx";
import { createFieldAccessor, toLabel } from "../../state/fields.ts";
import { formatGroupKey } from "../../state/selection.ts";
import { useSession } from "../../state/session.ts";

const MAX_LABEL_LENGTH = 120;

/** A link to the records of one group. */
export function GroupLink(props: { field: string; value: unknown; name?: string | null }) {
  const { isProduct, setAllowed } = createFieldAccessor(props.field, useSession().dataset);
  const value = toLabel(props.value);
  if (isProduct && value != null && value !== "")
    return <ProductLink id={value} name={props.name} />;
  const label = formatGroupKey(props.value);
  const title = label.length > MAX_LABEL_LENGTH ? `${label.slice(0, MAX_LABEL_LENGTH)}…` : label;
  if (value === undefined) return <span>{title}</span>;
  return <DrillDownLink title={title} selection={setAllowed([value])} />;
}
