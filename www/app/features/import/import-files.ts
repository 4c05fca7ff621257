// Routes what the user drops, picks or pastes: data, a recipe, or both.
import { isRecipe, parseRecipe } from "starfold";
import { formatError } from "../../format/errors.ts";
import type { AppStore } from "../../state/app-store.ts";
import { getInputName } from "../../state/dataset.ts";

const MAX_RECIPE_BYTES = 1e6;
/** Among more files than this, only those named `.json` are read to find a recipe. */
const MAX_INSPECTED_FILES = 20;
/** Such a file is a recipe even if it is invalid. Browsers number a repeated download. */
const RECIPE_FILE_NAME = /\.recipe( ?\(\d+\))?\.json$/i;

/** Opens the data among `pendingFiles`, with the recipe among them if there is one. */
export async function importFiles(store: AppStore, pendingFiles: File[] | Promise<File[]>) {
  try {
    const allFiles = await pendingFiles;
    const recipeFiles = await findRecipeFiles(allFiles);
    if (recipeFiles.length > 1) return store.notify("Add one recipe at a time.");
    const files = allFiles.filter((file) => !recipeFiles.includes(file));
    if (files.length === 0) return await importRecipe(store, recipeFiles);

    const recipe = recipeFiles[0] && parseRecipe(await recipeFiles[0].text());
    const previous = store.session.value;
    const opened = await store.open({ name: getInputName(files), inputs: files }, recipe);
    if (!previous || opened instanceof Error) return;
    const reopen = () => store.open(previous.input, previous.recipe.value);
    const warning = store.notification.value?.text ?? "";
    store.notify(`Replaced ${previous.input.name}. ${warning}`, { label: "Undo", run: reopen });
  } catch (error) {
    store.notify(formatError(error));
  }
}

/** Applies the first of `pendingFiles` as a recipe, or keeps it for the next dataset. */
export async function importRecipe(store: AppStore, pendingFiles: File[] | Promise<File[]>) {
  try {
    const [file] = await pendingFiles;
    if (!file) return;
    await store.setRecipe(parseRecipe(await file.text()));
    if (store.session.value || store.loadTask.value) return;
    const discard = { label: "Discard", run: () => store.setRecipe({ version: 1 }) };
    store.notify("The recipe is ready. Now add the files to apply it to.", discard);
  } catch (error) {
    store.notify(formatError(error));
  }
}

/** Opens pasted rows. An open dataset is replaced only after confirmation. */
export function importPastedText(store: AppStore, text: string): void {
  const openText = () => importFiles(store, [new File([text], "Pasted text")]);
  const current = store.loadTask.value?.input ?? store.session.value?.input;
  if (!current && text) openText();
  else if (current && text.includes("\n")) {
    store.notify(`Open the pasted text in place of ${current.name}?`, {
      label: "Replace",
      run: openText,
    });
  }
}

async function findRecipeFiles(files: File[]): Promise<File[]> {
  const recipeFiles = [];
  for (const file of files) {
    const isCandidate = files.length <= MAX_INSPECTED_FILES || /\.json$/i.test(file.name);
    if (!isCandidate || file.size > MAX_RECIPE_BYTES) continue;
    // An unreadable file is data: the engine reports it by name.
    const text = await file.text().catch(() => "");
    if (RECIPE_FILE_NAME.test(file.name) || isRecipe(text)) recipeFiles.push(file);
  }
  return recipeFiles;
}
