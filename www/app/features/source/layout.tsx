import { Input, LinkButton, type Option, Select } from "../../components/controls.tsx";
import { Panel } from "../../components/panel.tsx";
import { CONTROL_LABELS } from "../../format/errors.ts";
import { FORMAT_NAMES, getFormatName } from "../../format/source.ts";
import { useStore } from "../../state/app-store.ts";
import { useSession } from "../../state/session.ts";
import {
  createBooleanOptions,
  type FileOptions,
  useReadOptions,
  withCurrentOption,
} from "./read-options.ts";

const ENCODING_OPTIONS = [
  ...["UTF-8", "UTF-16LE", "UTF-16BE", "windows-1252", "windows-1250", "windows-1251"],
  ...["windows-1254", "KOI8-R", "ISO-8859-2", "macintosh", "Shift_JIS", "EUC-JP", "GBK", "Big5"],
  "EUC-KR",
].map((name): Option<string> => [name.toLowerCase(), name]);

const DELIMITER_OPTIONS: Option<string>[] = [
  [",", "Comma"],
  [";", "Semicolon"],
  ["\t", "Tab"],
  ["|", "Pipe"],
  ["", "None: one column"],
];

const FORMAT_OPTIONS = Object.entries(FORMAT_NAMES) as Option<FileOptions["format"]>[];
const SKIP_LINES_OPTIONS = Array.from(
  { length: 11 },
  (_, count) => [count, String(count)] as const,
);

/** Controls for the format, the encoding and the CSV dialect. */
export function LayoutPanel() {
  const store = useStore();
  const { files } = useSession().dataset.source;
  const { file, effective, update } = useReadOptions();
  // A workbook or a Parquet file has no encoding or dialect of its own.
  const container = file ?? (files.every(({ container }) => container) ? files[0] : undefined);
  const isText = !container?.container;
  const isTable = effective.format === "csv";
  const renderSelect = <K extends keyof FileOptions>(
    label: string,
    key: K,
    options: Option<FileOptions[K]>[],
  ) => (
    <Select
      label={label}
      options={withCurrentOption<FileOptions[K]>(effective[key], options)}
      value={effective[key]}
      onChange={(value) => update(() => ({ [key]: value }))}
    />
  );
  return (
    <Panel
      title="Layout"
      variant="third"
      subtitle="Detected from the contents. Correct anything here."
    >
      <div class="field-grid">
        {container && !isText && <Input label="Format" readOnly value={getFormatName(container)} />}
        {isText && renderSelect("Format", "format", FORMAT_OPTIONS)}
        {isText && renderSelect("Encoding", "encoding", ENCODING_OPTIONS)}
        {isTable && isText && renderSelect("Separator", "delimiter", DELIMITER_OPTIONS)}
        {isTable &&
          renderSelect(
            "First row",
            "header",
            createBooleanOptions("Names the fields", "Is a record"),
          )}
        {isTable &&
          isText &&
          renderSelect(
            CONTROL_LABELS.quoted,
            "quoted",
            createBooleanOptions("Enclose cells", "Are plain text"),
          )}
        {isTable &&
          isText &&
          effective.quoted !== false &&
          renderSelect(
            CONTROL_LABELS.backslashes,
            "backslashes",
            createBooleanOptions('Is written \\"', 'Is written ""'),
          )}
        {isTable && renderSelect("Lines to skip", "skipLines", SKIP_LINES_OPTIONS)}
        {effective.format === "json" && (
          <Input
            label="Records at"
            key={effective.recordsAt}
            placeholder="The top"
            defaultValue={effective.recordsAt}
            onChange={({ currentTarget: { value } }) => update(() => ({ recordsAt: value.trim() }))}
          />
        )}
      </div>
      {Object.keys(store.recipe.read ?? {}).length > 0 && (
        <p class="reset">
          <LinkButton onClick={() => store.updateReadOptions(() => undefined)}>
            Go back to what was detected
          </LinkButton>
        </p>
      )}
    </Panel>
  );
}
