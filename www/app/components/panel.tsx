import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Download, downloadFile, toFileName } from "../state/download.ts";
import { useSession } from "../state/session.ts";
import { useIsStaticExport } from "../state/static-export.ts";
import { Icon } from "./icon.tsx";
import { Popover } from "./popover.tsx";

/** File generators by extension. */
type Downloads = Record<string, Download["createContents"]>;
type UpdateDownloads = (update: (downloads: Downloads) => Downloads) => void;

const DownloadsContext = createContext<UpdateDownloads | undefined>(undefined);

/** Adds a download button for `extension` to the enclosing panel. */
export function useDownload(extension: string, createContents: Download["createContents"]): void {
  const updateDownloads = useContext(DownloadsContext);
  const latest = useRef(createContents);
  latest.current = createContents;
  useLayoutEffect(() => {
    updateDownloads?.((downloads) => ({ ...downloads, [extension]: () => latest.current() }));
    return () => updateDownloads?.(({ [extension]: _, ...others }) => others);
  }, [updateDownloads, extension]);
}

interface Props {
  title: string;
  subtitle?: ComponentChildren;
  /** How the panel's figures are computed. */
  help?: string;
  /** CSS classes for its grid width and sentiment. */
  variant?: string;
  children: ComponentChildren;
}

/** A titled section of a view, with download buttons for the table or chart inside it. */
export function Panel({ title, subtitle, help, variant = "", children }: Props) {
  const { notification } = useSession();
  const [downloads, setDownloads] = useState<Downloads>({});
  const isStaticExport = useIsStaticExport();
  return (
    <section class={`panel ${variant}`} part="panel" aria-label={title}>
      <header>
        <h2 class="truncate">{title}</h2>
        {help && !isStaticExport && (
          <Popover label={`About: ${title}`} class="icon-button" trigger={<Icon name="info" />}>
            {() => <p>{help}</p>}
          </Popover>
        )}
        <span class="downloads align-end">
          {Object.entries(downloads).map(([extension, createContents]) => (
            <button
              key={extension}
              type="button"
              aria-label={`Save ${title} as ${extension.toUpperCase()}`}
              onClick={() =>
                downloadFile({ name: toFileName(title, extension), createContents }, notification)
              }
            >
              <Icon name="download" />
              {extension.toUpperCase()}
            </button>
          ))}
        </span>
      </header>
      {subtitle && <p class="caption">{subtitle}</p>}
      <DownloadsContext.Provider value={setDownloads}>{children}</DownloadsContext.Provider>
      {help && isStaticExport && <p class="caption method-note">{help}</p>}
    </section>
  );
}
