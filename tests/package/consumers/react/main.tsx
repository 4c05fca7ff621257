import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { ReviewExplorer } from "./review-explorer.tsx";

const rows = [
  { stars: 5, comment: "Lovely tea" },
  { stars: 1, comment: "Stale tea" },
];

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <ReviewExplorer rows={rows} />
  </StrictMode>,
);

// @ts-expect-error: the attributes are typed
export const invalid = <starfold-app view="no-such-view" />;
