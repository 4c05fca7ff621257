// The static site: the app, and a service worker for use offline.
import "../app/main.tsx";

// After the load, so that caching the rest of the site does not delay the first render.
addEventListener("load", () => {
  navigator.serviceWorker?.register("service-worker.js").catch((error) => {
    console.warn("Starfold will not be available offline:", error);
  });
});
