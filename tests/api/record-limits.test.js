// Records at and past the limits of docs/limits.md, under a cap on memory and time.
// The peak is that of the engine's whole life, so the tests go from small caps to large.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, memoryUse, open } from "../../dist/lib/index.js";

const MB = 1 << 20;
const capped = { timeout: 120_000 };

/** Runs `ask` on a file of `parts`, and checks that the engine never held over `megabytes`. */
async function within(megabytes, parts, ask) {
  const bag = await open(new File(parts, "big"), { memoryBudget: 256 * MB });
  try {
    await ask(bag);
    const { peak } = await memoryUse();
    assert.ok(peak < megabytes * MB, `the peak was ${Math.round(peak / MB)} MB`);
  } finally {
    await bag.close();
  }
}

test("a record with too many fields is rejected, and a header refused", capped, async () => {
  const wide = `{${'"a":0,'.repeat(1_000_000)}"b":0}\n`;
  await within(200, ['{"a":1}\n', wide, '{"a":2}\n'], async (bag) => {
    const { records, rejected, problems } = await bag.source();
    assert.deepEqual([records, rejected], [2, 1]);
    assert.deepEqual([problems[0].code, problems[0].line], ["too-many-fields", 2]);
  });
  await within(200, [`rating,text${",a".repeat(1_000_000)}\n5,good\n`], (bag) =>
    assert.rejects(bag.count().compute(), { code: "limit-exceeded", message: /columns/ }),
  );
});

test("short rows under a vast header take only their own room", capped, () => {
  const names = Array.from({ length: 50_000 }, (_, index) => `c${index}`);
  return within(200, [`rating,text,${names}\n`, "5,good\n".repeat(100_000)], async (bag) => {
    assert.equal(await bag.sum("rating"), 500_000);
  });
});

test("records with ids for keys take only their own room", capped, () => {
  const lines = Array.from({ length: 200_000 }, (_, id) => `{"id${id}":${id},"__proto__":1}\n`);
  return within(200, [lines.join("")], async (bag) => {
    assert.equal(await bag.sum("id199999"), 199_999);
    assert.equal(await bag.sum("__proto__"), 200_000);
    assert.equal((await bag.source()).files[0].columns.length, 1000);
  });
});

const aroundOneText = {
  CSV: ['rating,text\n5,"', '"\n1,short\n'],
  "JSON Lines": ['{"rating":5,"text":"', '"}\n{"rating":1,"text":"short"}\n'],
  "a JSON array": ['[{"rating":5,"text":"', '"},{"rating":1,"text":"short"}]'],
  "key-value text": ["review/score: 5\nreview/text: ", "\n\nreview/score: 1\nreview/text: short\n"],
};
const megabyte = new Blob(["good tea".repeat(MB / 8)]);

for (const [format, [before, after]] of Object.entries(aroundOneText)) {
  test(`a review of 50 MB in ${format} is read whole`, capped, () =>
    within(400, [before, ...Array(50).fill(megabyte), after], async (bag) => {
      const { fields } = await bag.source();
      assert.deepEqual(await bag.map(col(fields.text).length()).take(3), [50 * MB, 5]);
    }),
  );
}

test("a record over 128 MB is refused by name", capped, () =>
  within(600, ['{"text":"a"}\n{"text":"', ...Array(129).fill(megabyte), '"}\n'], (bag) =>
    assert.rejects(bag.count().compute(), { code: "limit-exceeded", message: /big.*128 MB/ }),
  ),
);
