// Renders the report to one HTML document. It needs no DOM, so it also runs in Node.
import { renderToString } from "preact-render-to-string";
import { type Session, SessionContext } from "../../state/session.ts";
import { type StaticExport, StaticExportContext } from "../../state/static-export.ts";
import css from "../../styles/index.css";
import { Report } from "./report.tsx";

/** The document runs no script and makes no request. */
const CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'unsafe-inline'";

/** Renders, runs the queries that the render needed, and repeats until there are none. */
export async function renderReportHtml(session: Session, signal?: AbortSignal): Promise<string> {
  const staticExport: StaticExport = { outcomes: new Map(), pendingQueries: new Map() };
  const { outcomes, pendingQueries } = staticExport;
  for (;;) {
    const body = renderToString(
      <SessionContext.Provider value={session}>
        <StaticExportContext.Provider value={staticExport}>
          <Report />
        </StaticExportContext.Provider>
      </SessionContext.Provider>,
    );
    if (pendingQueries.size === 0) return wrapInDocument(body, session.input.name);
    for (const [key, create] of pendingQueries) {
      outcomes.set(key, await session.queryCache.run(key, create, signal));
    }
    pendingQueries.clear();
  }
}

function wrapInDocument(body: string, title: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${renderToString(<title>{title}</title>)}
<style>body{margin:0}${css}</style>
${body}
</html>
`;
}
