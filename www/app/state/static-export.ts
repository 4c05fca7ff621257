import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Computable, Outcome } from "./query-cache.ts";

/** Rendering to a string runs no effects, so queries are collected here and run between renders. */
export interface StaticExport {
  outcomes: Map<string, Outcome>;
  pendingQueries: Map<string, () => Computable<unknown>>;
}

/** Set while components render the HTML report. */
export const StaticExportContext = createContext<StaticExport | undefined>(undefined);

/** Whether the component renders for the HTML report, which has no controls. */
export const useIsStaticExport = () => useContext(StaticExportContext) !== undefined;
