import { type Option, Select, toOptions } from "../../components/controls.tsx";
import { Panel } from "../../components/panel.tsx";
import { listColumns } from "../../state/dataset.ts";
import { useSession } from "../../state/session.ts";
import { useReadOptions, withCurrentOption } from "./read-options.ts";

const ROLE_LABELS = {
  rating: "Rating",
  text: "Text",
  title: "Title",
  time: "Date",
  product: "Product",
  version: "Version",
  user: "Reviewer",
  helpful: "Helpful votes",
  votes: "All votes",
} as const;

/** Controls for the field of each role. */
export function RolesPanel() {
  const { source } = useSession().dataset;
  const { file, effective, update } = useReadOptions();
  const fields = { ...(file ? file.options.fields : source.fields), ...effective.fields };
  const columns = (file?.columns ?? listColumns(source)).filter(Boolean);
  const options: Option<string>[] = [["", "None"], ...toOptions(columns)];
  return (
    <Panel title="Fields" variant="third" subtitle="Which field holds each part of a review">
      <div class="field-grid">
        {(Object.keys(ROLE_LABELS) as (keyof typeof ROLE_LABELS)[]).map((role) => (
          <Select
            key={role}
            label={ROLE_LABELS[role]}
            options={withCurrentOption(fields[role] ?? "", options)}
            value={fields[role] ?? ""}
            onChange={(field) =>
              update((overrides) => ({
                fields: { ...overrides.fields, [role]: field },
                // The scale belongs to the previous rating field.
                ...(role === "rating" && { scale: undefined }),
              }))
            }
          />
        ))}
      </div>
    </Panel>
  );
}
