// Files from a drop, a paste or a picker. A file inside a directory is named by its relative path.

/** The attributes of a file input. */
export type PickerOptions = Partial<
  Pick<HTMLInputElement, "accept" | "multiple" | "webkitdirectory">
>;

type HandleItem = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle | null> };

/** The files of a drop or a paste. Call it during the event: the transfer is emptied afterwards. */
export async function getTransferredFiles(transfer: DataTransfer): Promise<File[]> {
  const files = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? listDroppedDirectory(item, entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(files)).flat();
}

/** Opens a file picker. Resolves to an empty list if it is dismissed. */
export function pickFiles(options: PickerOptions): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file" }, options);
  return new Promise((resolve) => {
    input.oncancel = () => resolve([]);
    input.onchange = () => {
      const files = [...(input.files ?? [])];
      resolve(files.map((file) => renameFile(file, file.webkitRelativePath)).sort(compareNames));
    };
    input.click();
  });
}

async function listDroppedDirectory(item: HandleItem, entry: FileSystemEntry): Promise<File[]> {
  // Chromium's entries fail on a page loaded from file://, where its handles work.
  const handle = location.protocol === "file:" && (await item.getAsFileSystemHandle?.());
  const listing = handle ? listHandleFiles(handle, entry.name) : listEntryFiles(entry);
  const files = await listing.catch((cause) => {
    throw new Error(`The folder “${entry.name}” could not be read. Use “pick a folder”.`, {
      cause,
    });
  });
  if (files.length === 0) throw new Error(`The folder “${entry.name}” is empty.`);
  return files.sort(compareNames);
}

async function listHandleFiles(handle: FileSystemHandle, path: string): Promise<File[]> {
  if (handle instanceof FileSystemFileHandle) return [renameFile(await handle.getFile(), path)];
  const children = await Array.fromAsync((handle as FileSystemDirectoryHandle).values());
  const files = children.map((child) => listHandleFiles(child, `${path}/${child.name}`));
  return (await Promise.all(files)).flat();
}

async function listEntryFiles(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [renameFile(file, entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  // readEntries returns about 100 entries a call, and an empty batch at the end.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(listEntryFiles))).flat());
  }
}

const renameFile = (file: File, path: string) => (path ? new File([file], path) : file);
const compareNames = (a: File, b: File) => a.name.localeCompare(b.name, "en", { numeric: true });
