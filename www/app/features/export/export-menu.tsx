import { pinRecipe } from "starfold";
import { Icon } from "../../components/icon.tsx";
import { Popover } from "../../components/popover.tsx";
import { writeRecordsCsv } from "../../components/table-csv.ts";
import { useStore } from "../../state/app-store.ts";
import { type Download, downloadFile, readStream, toFileName } from "../../state/download.ts";
import { forgetSettings } from "../../state/saved-settings.ts";
import { useSession } from "../../state/session.ts";
import { listFlattenedFields } from "../../state/steps.ts";
import { getDefinitions } from "../../state/topics.ts";
import { pickFiles } from "../import/files.ts";
import { importRecipe } from "../import/import-files.ts";
import { renderReportHtml } from "./render-html.tsx";

type MenuItem = [label: string, hint: string, run: () => void];

/** Downloads of the report, the rows and the recipe, and actions on saved settings. */
export function ExportMenu() {
  const store = useStore();
  const session = useSession();
  const { input, dataset, recipe, rows, selected, notification } = session;
  const baseName = input.name.replace(/\.[^ ]*$/, "");
  const download =
    (suffix: string, extension: string, createContents: Download["createContents"]) => () =>
      downloadFile(
        { name: toFileName(`${baseName} ${suffix}`, extension), createContents },
        notification,
      );

  /** Pins what was inferred, so that the next file is read and counted in the same way. */
  async function serializeRecipe() {
    const definitions = await getDefinitions(session);
    return `${JSON.stringify(pinRecipe({ ...recipe.value, definitions }, dataset.source), null, 2)}\n`;
  }
  async function writeReviewsWithTopics() {
    return writeRecordsCsv(
      selected.value.withTopics({ definitions: await getDefinitions(session) }),
    );
  }
  function forgetAllSettings() {
    forgetSettings();
    store.savedRecipe.value = undefined;
    store.notify("The settings saved on this device were deleted.");
  }

  const sections: (MenuItem | false)[][] = [
    [
      dataset.hasReviews && [
        "Report",
        "HTML, to share or print",
        download("report", "html", () => renderReportHtml(session)),
      ],
    ],
    [
      [
        "Selected rows",
        "CSV",
        download("rows", "csv", () =>
          writeRecordsCsv(rows.value, listFlattenedFields(recipe.value)),
        ),
      ],
      [
        "Selected rows",
        "JSON Lines",
        download("rows", "jsonl", () => readStream(rows.value.toJsonLines())),
      ],
      [
        "Selected rows",
        "Arrow",
        download("rows", "arrow", () => readStream(rows.value.toArrow({ format: "file" }))),
      ],
      !!dataset.source.fields.text && [
        "Reviews with their topics",
        "CSV",
        download("topics", "csv", writeReviewsWithTopics),
      ],
    ],
    [
      ["Save recipe", "These settings", download("", "recipe.json", serializeRecipe)],
      [
        "Apply a recipe…",
        "Saved earlier",
        () => importRecipe(store, pickFiles({ accept: ".json" })),
      ],
      store.remembersSettings && ["Forget all settings", "On this device", forgetAllSettings],
    ],
  ];
  const trigger = (
    <>
      Export <Icon name="down" />
    </>
  );
  return (
    <Popover label="Export" trigger={trigger}>
      {(close) => (
        <div class="stack">
          {sections
            .map((section) => section.filter((item) => !!item))
            .filter((items) => items.length > 0)
            .map((items, index) => (
              <div key={index} class="menu">
                {items.map(([label, hint, run]) => (
                  <button
                    key={label + hint}
                    type="button"
                    onClick={() => {
                      run();
                      close();
                    }}
                  >
                    {label} <span class="caption">{hint}</span>
                  </button>
                ))}
              </div>
            ))}
        </div>
      )}
    </Popover>
  );
}
