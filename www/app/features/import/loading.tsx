import { Button } from "../../components/controls.tsx";
import { Metrics } from "../../components/metrics.tsx";
import { formatBytes, formatDuration, formatInteger } from "../../format/values.ts";
import { type LoadTask, useStore } from "../../state/app-store.ts";
import { pickFiles } from "./files.ts";
import { importFiles } from "./import-files.ts";

/** The fraction of the input that has been read. */
export function ProgressBar({ task }: { task: LoadTask }) {
  const { bytes, totalBytes } = task.progress.value;
  return (
    <progress class="progress" aria-label="Reading" value={totalBytes ? bytes / totalBytes : 0} />
  );
}

/** The screen shown during a load. */
export function LoadingScreen({ task }: { task: LoadTask }) {
  const store = useStore();
  const { bytes, totalBytes, records } = task.progress.value;
  const speed = bytes / ((performance.now() - task.startedAt) / 1000);
  return (
    <main class="status-screen page">
      <h1 aria-live="polite">Reading {task.input.name}</h1>
      <ProgressBar task={task} />
      <Metrics
        items={[
          ["Read", formatBytes(bytes), totalBytes ? `of ${formatBytes(totalBytes)}` : undefined],
          ["Records", formatInteger(records)],
          ["Speed", speed ? `${formatBytes(speed)}/s` : "–"],
          ["Time left", speed && totalBytes ? formatDuration((totalBytes - bytes) / speed) : "–"],
        ]}
      />
      <div class="row">
        <Button onClick={() => store.cancelLoad()}>Cancel</Button>
        <span class="caption">Nothing is uploaded: all of this happens on your device.</span>
      </div>
    </main>
  );
}

/** The screen shown when a load has failed. */
export function ErrorScreen({ message }: { message: string }) {
  const store = useStore();
  const dismiss = () => {
    store.loadError.value = undefined;
  };
  return (
    <main class="status-screen page">
      <h1>That did not open</h1>
      <p class="error-message" role="alert">
        {message}
      </p>
      <p class="text-muted">
        Starfold reads CSV, TSV, Excel, JSON, Parquet and plain text, also inside zip, tar, gzip and
        zstd files.
      </p>
      <div class="row">
        <Button variant="primary" onClick={() => importFiles(store, pickFiles({ multiple: true }))}>
          Choose other files
        </Button>
        <Button onClick={dismiss}>Go back</Button>
      </div>
    </main>
  );
}
