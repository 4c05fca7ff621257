import { Button, LinkButton } from "../../components/controls.tsx";
import { createSampleFile } from "../../sample/index.ts";
import { useStore } from "../../state/app-store.ts";
import { type PickerOptions, pickFiles } from "./files.ts";
import { importFiles } from "./import-files.ts";

/** The first screen. */
export function Welcome() {
  const store = useStore();
  function chooseFiles(options: PickerOptions) {
    store.preloadEngine();
    importFiles(store, pickFiles(options));
  }
  async function openSample() {
    store.preloadEngine();
    const file = await createSampleFile();
    await store.open({ name: file.name, inputs: [file], isSynthetic: true });
  }
  return (
    <main class="welcome page">
      <div>
        <h1>
          See what people <em class="positive">love</em>, and what they{" "}
          <em class="negative">can’t stand</em>.
        </h1>
        <p class="tagline">
          Starfold reads your review files and names the problems that explain the stars, in
          seconds, without the files ever leaving this device.
        </p>
      </div>
      <section class="drop-zone" aria-label="Add files">
        <HistogramIllustration />
        <div>
          <h2>Drop review files or a folder</h2>
          <p class="text-muted">
            or paste rows, or{" "}
            <LinkButton onClick={() => chooseFiles({ webkitdirectory: true })}>
              pick a folder
            </LinkButton>
          </p>
        </div>
        <div class="row">
          <Button variant="primary large" onClick={() => chooseFiles({ multiple: true })}>
            Choose files
          </Button>
          <Button variant="large" onClick={openSample}>
            Try a sample
          </Button>
        </div>
        <p class="caption">The sample is synthetic: made-up reviews of a coffee shop.</p>
      </section>
      <dl class="feature-list">
        <div>
          <dt>Files as they come</dt>
          <dd>
            CSV, Excel, JSON, Parquet or plain text, zipped or not. The columns are found for you.
          </dd>
        </div>
        <div>
          <dt>Every review counted</dt>
          <dd>Nothing is sampled, and each figure leads to the reviews behind it.</dd>
        </div>
        <div>
          <dt>Yours to take away</dt>
          <dd>Save tables, charts, a printable report, and a recipe for next month’s file.</dd>
        </div>
      </dl>
    </main>
  );
}

/** A typical J-shaped distribution of star ratings. */
function HistogramIllustration() {
  const bars = { positive: [132, 62], neutral: [26], negative: [18, 44] };
  const rows = Object.entries(bars).flatMap(([sentiment, widths]) =>
    widths.map((width) => ({ sentiment, width })),
  );
  return (
    <svg class="illustration" viewBox="0 0 132 66" aria-hidden="true">
      {rows.map(({ sentiment, width }, row) => (
        <rect
          key={width}
          y={row * 14}
          width={width}
          height="10"
          rx="2"
          fill={`var(--${sentiment})`}
        />
      ))}
    </svg>
  );
}
