import {
  buildPlan,
  createHostSource,
  getLineage,
  isEngineOnly,
  type Source,
} from "../execution/source.ts";
import { readBatches } from "../execution/stream.ts";

export function concat(first: Source, others: Source[]): Source {
  const sources = [first, ...others];
  const lineage = { ...getLineage(first), datasets: sources.flatMap(({ datasets }) => datasets) };
  if (sources.every(isEngineOnly)) {
    // A chain of calls makes one flat list, so that its length is not limited by the stack.
    const plans = sources.map((source) => buildPlan(source));
    const concat = plans.flatMap((plan) => ("concat" in plan ? plan.concat : [plan]));
    return { ...lineage, base: () => ({ concat }), steps: [] };
  }
  return createHostSource(lineage, async function* (options) {
    for (const source of sources) yield* readBatches(source, options);
  });
}
