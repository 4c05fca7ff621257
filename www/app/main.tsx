import { mountApp } from "./mount.tsx";
import { AppStore } from "./state/app-store.ts";
import { syncWithHistory } from "./state/route.ts";

const root = document.getElementById("app") as HTMLElement;
const store = new AppStore();
store.remembersSettings = true;
syncWithHistory(store.route);
mountApp(root, store);
// The app handles only events from its own subtree, so a paste needs the focus inside it.
root.querySelector<HTMLElement>(".starfold")?.focus();
