// V8 compiles each of the engine's functions at its first call, which in total takes longer than
// processing a small file. So a pool thread runs a tiny job while it would be waiting for the first
// partition, and the compiled code serves all threads.
import { Engine } from "../generated/engine.js";
import type { Expr, InputEvent, JobRequest, JobStep } from "../generated/types.ts";

const REVIEWS = `rating,helpful,votes,time,text
5,1,2,1600000000,"Fine, really"
1,0,0,1700000000,Not good at all
`;
const BUDGET_BYTES = 16 << 20;

const field = (name: string): Expr => ({ get: ["record", name] });
const predicate: Expr = {
  call: [{ name: "gte", options: [] }, [field("rating"), { literal: "1" }]],
};

/** A filter, the report and groups. Phrases would take longer to set up than they save. */
const REQUEST: JobRequest = {
  // biome-ignore lint/suspicious/noThenProperty: it holds no function, so it is no thenable.
  plan: { then: [{ dataset: 0 }, [{ filter: predicate }]] },
  queries: [
    { report: { phrases: 0, now: 0 } },
    {
      foldby: {
        key: field("rating"),
        reducers: [{ method: "mean", of: field("votes"), parameter: 0 }],
        top: { k: 1, reducer: 0, negated: false },
      },
    },
  ],
};

/** Called by the engine, on a pool thread. */
export function starfoldWarmUp(): void {
  const engine = new Engine(1, BUDGET_BYTES);
  const events: (InputEvent | Uint8Array)[] = [
    { kind: "member", name: "", several: false },
    new TextEncoder().encode(REVIEWS),
    { kind: "end" },
  ];
  engine.open(0, {});
  const job = engine.start(REQUEST);
  for (let step: JobStep = job.step(); step.kind !== "done"; step = job.step()) {
    const event = step.kind === "read" ? events.shift() : undefined;
    if (event instanceof Uint8Array) engine.pushBytes(0, event, 0);
    else if (event) engine.pushEvent(0, event);
  }
  job.free();
  engine.free();
}
