// Modules that scripts/build/bundle.ts supplies.

/** A style sheet as text, with its `@import`s resolved. */
declare module "*.css" {
  const text: string;
  export default text;
}

/** Where this build keeps the files that are loaded at run time. */
declare module "starfold:assets" {
  /** The address of each asset, by file name. */
  export const assetUrls: Record<string, () => URL>;
  /** The workers' code; absent where they start from the asset `worker.js`. */
  export const workerSource: string | undefined;
}
