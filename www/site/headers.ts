/** The headers that let a page share memory between threads. Safari lacks `credentialless`. */
export const isolationHeaders = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/** The headers of the site's assets. A worker takes its policy from here, not from the page. */
export const assetHeaders = {
  "Content-Security-Policy": "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'",
};
