import { analyze, col, count, open, type Report, StarfoldError } from "starfold";
import "starfold/element";

const report: Report = await analyze("reviews.csv", { threads: 2 });
const bag = await open<{ Score: number }>("reviews.csv");
const low: number = await bag.filter(col("Score").lt(3)).count().compute();
await bag.foldby("Score", { n: count() }).compute();
console.log(report.records, low, document.createElement("starfold-app").shadowRoot);

// @ts-expect-error: the options are typed
await analyze("reviews.csv", { threads: "two" });
// @ts-expect-error: and so are the codes
new StarfoldError("no-such-code", "");
