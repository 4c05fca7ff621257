import type { Problem } from "starfold";
import { Select, toOptions } from "../../components/controls.tsx";
import { Panel } from "../../components/panel.tsx";
import { RecordTable } from "../../components/record-table.tsx";
import { csvColumn, numberColumn, Table } from "../../components/table.tsx";
import { formatProblem } from "../../format/errors.ts";
import { getFormatName } from "../../format/source.ts";
import { formatInteger } from "../../format/values.ts";
import type { Source } from "../../state/dataset.ts";
import { useSession } from "../../state/session.ts";
import { LayoutPanel } from "./layout.tsx";
import { useCorrectedFile } from "./read-options.ts";
import { RolesPanel } from "./roles.tsx";
import { ScalePanel } from "./scale.tsx";

const MAX_LISTED_FILES = 500;

/** The inferred read options as controls, a preview, and the problems. */
export function SourceView() {
  const { bag, source } = useSession().dataset;
  const [file, setFileName] = useCorrectedFile();
  const fileNames = source.files.slice(0, MAX_LISTED_FILES).map(({ name }) => name);
  const hasProblems = source.problems.length > 0;
  return (
    <div class="grid">
      {hasProblems && <ProblemsPanel />}
      {fileNames.length > 1 && (
        <div class="toolbar panel-controls wide-fields">
          <Select<string | undefined>
            label="Corrections apply to"
            options={[[undefined, "All files"], ...toOptions(fileNames)]}
            value={file?.name}
            onChange={setFileName}
          />
        </div>
      )}
      <LayoutPanel />
      <RolesPanel />
      <ScalePanel />
      <Panel
        title="Preview"
        subtitle={!hasProblems && "Every record was read, and none needed repair"}
      >
        <RecordTable name="preview" bag={bag} queryKey={source.records} pageSize={8} />
      </Panel>
      {fileNames.length > 1 && <FilesPanel files={source.files} />}
    </div>
  );
}

function FilesPanel({ files }: Pick<Source, "files">) {
  return (
    <Panel title="Files">
      <Table<Source["files"][number]>
        label="Files"
        rows={files.slice(0, MAX_LISTED_FILES)}
        createCsv={(writeRows) => writeRows(files)}
        columns={[
          {
            name: "File",
            value: ({ name, productsOnly }) =>
              productsOnly ? `${name} (product names only)` : name,
          },
          { name: "Format", value: getFormatName },
          {
            name: "Encoding",
            value: ({ options, container }) => (container ? null : options.encoding),
            variant: "optional",
          },
          numberColumn("Records", ({ records }) => records, formatInteger),
          numberColumn("Rejected", ({ rejected }) => rejected, formatInteger),
        ]}
      />
    </Panel>
  );
}

function ProblemsPanel() {
  const { bag, source } = useSession().dataset;
  const { problems, files, records, rejected, partial } = source;
  const subtitle = [
    `Of ${formatInteger(records + rejected)} records read, ${formatInteger(records)} were kept and ${formatInteger(rejected)} rejected.`,
    partial && "A file broke off, so every figure covers only what came before the break.",
    problems.some(({ count }) => count > 1) && "The CSV file lists each one.",
  ];
  const renderProblem = (problem: Problem) => (
    <>
      {formatProblem(problem)}{" "}
      {problem.excerpt && <code class="text-muted">{problem.excerpt}</code>}
    </>
  );
  return (
    <Panel title="Problems" variant="negative" subtitle={subtitle.filter(Boolean).join(" ")}>
      <Table<Problem>
        label="Problems"
        variant="problems"
        rows={problems}
        createCsv={(writeRows) => bag.problems().compute().then(writeRows)}
        columns={[
          { name: "What happened", value: ({ message }) => message, render: renderProblem },
          csvColumn("Code", ({ code }) => code),
          csvColumn("Excerpt", ({ excerpt }) => excerpt),
          {
            name: "File",
            value: ({ file }) => file,
            isCsvOnly: files.length === 1 && problems.every(({ file }) => file === files[0]?.name),
          },
          numberColumn("Line", ({ line }) => line, formatInteger),
          numberColumn("Times", ({ count }) => count, formatInteger),
        ]}
      />
    </Panel>
  );
}
