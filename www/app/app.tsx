import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { watchFocus } from "./components/focus-recovery.ts";
import { Brand } from "./components/icon.tsx";
import { getTransferredFiles } from "./features/import/files.ts";
import { importFiles, importPastedText } from "./features/import/import-files.ts";
import { ErrorScreen, LoadingScreen } from "./features/import/loading.tsx";
import { Welcome } from "./features/import/welcome.tsx";
import { Toast } from "./layout/toast.tsx";
import { Workspace } from "./layout/workspace.tsx";
import { type AppStore, StoreContext } from "./state/app-store.ts";
import { SessionContext } from "./state/session.ts";

/** The root component. Files can be dropped or pasted anywhere on it. */
export function App({ store }: { store: AppStore }) {
  const root = useRef<HTMLDivElement>(null);
  const [isDragging, setIsDragging] = useState(false);
  useLayoutEffect(() => watchFocus(root.current as HTMLElement), []);

  function onDrag(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (!isDragging) store.preloadEngine();
    setIsDragging(event.type === "dragover");
    if (event.type === "drop") importFiles(store, getTransferredFiles(event.dataTransfer));
  }

  function onPaste({ clipboardData, target }: ClipboardEvent) {
    if (!clipboardData || target instanceof HTMLInputElement) return;
    // Spreadsheets put an image of the cells beside their text.
    const hasFiles = [...clipboardData.files].some(({ type }) => !type.startsWith("image/"));
    if (hasFiles) importFiles(store, getTransferredFiles(clipboardData));
    else importPastedText(store, clipboardData.getData("text/plain").trim());
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the buttons inside do the same
    <div
      ref={root}
      class="starfold"
      part="app"
      lang="en"
      tabIndex={-1}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
      onPaste={onPaste}
    >
      <StoreContext.Provider value={store}>
        <Screen store={store} />
      </StoreContext.Provider>
      <Toast notification={store.notification} />
      {isDragging && (
        <div class="drop-overlay">
          <p>Drop to read</p>
        </div>
      )}
    </div>
  );
}

function Screen({ store }: { store: AppStore }) {
  const session = store.session.value;
  const task = store.loadTask.value;
  const error = store.loadError.value;
  if (session && !error && (!task || task.isReload)) {
    return (
      <SessionContext.Provider value={session}>
        <Workspace />
      </SessionContext.Provider>
    );
  }
  return (
    <>
      <header class="app-header page" part="header">
        <Brand />
      </header>
      {task ? <LoadingScreen task={task} /> : error ? <ErrorScreen message={error} /> : <Welcome />}
    </>
  );
}
