// The read options that the Source view edits: those of all files, or those of one.
import type { ReadOptions } from "starfold";
import type { Option } from "../../components/controls.tsx";
import { useStore } from "../../state/app-store.ts";
import { useControl, useSession } from "../../state/session.ts";

/** The options of one file, or of all. */
export type FileOptions = Omit<ReadOptions, "files">;

/** The file to which corrections apply, if only one, and a function that chooses it. */
export function useCorrectedFile() {
  const { files } = useSession().dataset.source;
  const [name, setName] = useControl<string | undefined>("source.file", undefined);
  return [
    files.length > 1 ? files.find((file) => file.name === name) : undefined,
    setName,
  ] as const;
}

/** The options in effect for the corrected files, and a function that overrides some of them. */
export function useReadOptions({ appliesToAllFiles = false } = {}) {
  const store = useStore();
  const { source } = useSession().dataset;
  const [chosenFile] = useCorrectedFile();
  const file = appliesToAllFiles ? undefined : chosenFile;
  const detected = (file ?? source.files.find(({ productsOnly }) => !productsOnly))?.options;
  const { read: allOverrides = {} } = store.recipe;
  const getOverrides = (read: ReadOptions): FileOptions =>
    (file ? read.files?.[file.name] : read) ?? {};
  return {
    file,
    // Overrides come last, so that a control keeps its new value during the reload.
    effective: { skipLines: 0, ...allOverrides, ...detected, ...getOverrides(allOverrides) },
    /** `getChanges` receives the latest overrides, including those of a reload in progress. */
    update(getChanges: (overrides: FileOptions) => FileOptions) {
      store.updateReadOptions((read) => {
        const updated = { ...getOverrides(read), ...getChanges(getOverrides(read)) };
        return file ? { ...read, files: { ...read.files, [file.name]: updated } } : updated;
      });
    },
  };
}

/** `options`, with `value` added if it is not among them. */
export function withCurrentOption<T>(
  value: T | undefined,
  options: Option<T>[],
  unsetLabel = "Detected",
): Option<T | undefined>[] {
  if (options.some(([option]) => option === value)) return options;
  return [[value, value === undefined ? unsetLabel : String(value)], ...options];
}

/** The options of a boolean control. */
export const createBooleanOptions = (trueLabel: string, falseLabel: string): Option<boolean>[] => [
  [true, trueLabel],
  [false, falseLabel],
];
