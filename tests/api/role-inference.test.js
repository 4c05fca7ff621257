// Roles that no listed name identifies, texts in parts, nested reviews and renamed fields.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, role } from "../../dist/lib/index.js";
import { openRecords, toJsonLines } from "../support/records.js";

const praise = (n) => `The trail guide knew every bird we met on day ${n}`;
const complaint = (n) => `On night ${n} the hut was cold and the soup ran out early`;
const createRecords = (create, length = 12) => Array.from({ length }, (_, n) => create(n));
const getFields = async (t, create) =>
  (await (await openRecords(t, createRecords(create))).source()).fields;

test("every column that the reviewer wrote is part of the text", async (t) => {
  const cases = [
    [
      { "What went well?": praise, "What should we improve?": complaint },
      "What went well? + What should we improve?",
    ],
    [{ review: praise, additional_comments: complaint }, "review + additional_comments"],
    [
      { pros: praise, cons: complaint, advice: (n) => `Buy ${n} more blankets` },
      "pros + cons + advice",
    ],
    [{ kelebihan: praise, kekurangan: complaint }, "kelebihan + kekurangan"],
    [{ review: praise, owner_comment: complaint }, "review"],
    [{ review: praise, comment_translated: complaint }, "review"],
    [{ review: praise, comment: (n) => praise(n).toUpperCase() }, "review"],
    [{ review: praise, "Why did you book?": () => "A friend told me about it" }, "review"],
    [{ review: praise, "What is your address?": (n) => `${n} Larch Lane, Upper Valley` }, "review"],
  ];
  for (const [columns, expected] of cases) {
    const values = (n) => Object.entries(columns).map(([name, create]) => [name, create(n)]);
    const fields = await getFields(t, (n) => ({ rating: 4, ...Object.fromEntries(values(n)) }));
    assert.equal(fields.text, expected);
  }
});

test("values identify a text or a product whose name is not listed", async (t) => {
  const huts = ["Larch Hut", "Glacier Lodge", "Pine Camp"];
  const review = (n) => ({ rating: (n % 5) + 1, text: praise(n) });
  assert.deepEqual(await getFields(t, (n) => ({ kdo: `u${n}`, nazor: praise(n) })), {
    text: "nazor",
  });
  assert.equal(
    (await getFields(t, (n) => ({ refuge: huts[n % 3], ...review(n) }))).product,
    "refuge",
  );
  const country = (n) => ["Norway", "Chile"][n % 2];
  assert.equal(
    (await getFields(t, (n) => ({ country: country(n), ...review(n) }))).product,
    undefined,
  );

  const venue = await getFields(t, (n) => ({ title: huts[n % 3], ...review(n) }));
  assert.deepEqual([venue.product, venue.title], ["title", undefined]);
  const titles = ["Never again", "Not great", "So so", "Rather nice", "Superb walk"];
  const headline = await getFields(t, (n) => ({ title: titles[n % 5], ...review(n) }));
  assert.deepEqual([headline.product, headline.title], [undefined, "title"]);
});

test("values identify a rating, a short text and a product id whose names are not listed", async (t) => {
  const stars = (n) => (n % 5) + 1;
  const label = (n) => ["negatif", "positif"][n % 2];
  const cases = [
    [(n) => ({ nilai: stars(n), text: praise(n) }), { rating: "nilai", text: "text" }],
    [(n) => ({ sentimen: label(n), text: praise(n) }), { rating: "sentimen", text: "text" }],
    [(n) => ({ score: 0.71 + n / 100, output: label(n) }), { rating: "output" }],
    [(n) => ({ nights: stars(n), paid: n > 3, text: praise(n) }), { text: "text" }],
    [(n) => ({ food: stars(n), beds: stars(n + 1), text: praise(n) }), { text: "text" }],
    [(n) => ({ rating: 4, ulasan: `Baru ${n} hari rusak` }), { rating: "rating", text: "ulasan" }],
    [(n) => ({ rating: 4, hut_id: n % 3 }), { rating: "rating", product: "hut_id" }],
    [
      (n) => ({ title: `Hut ${n}`, reviews: [{ stars: 4 }] }),
      { rating: "reviews[].stars", product: "title" },
    ],
  ];
  for (const [create, expected] of cases) assert.deepEqual(await getFields(t, create), expected);
});

test("the version is the app's, and not that of the device", async (t) => {
  const record = {
    score: 5,
    content: "Syncs fast",
    osVersion: "14",
    appVersionCode: 71,
    appVersionName: "7.1.0",
  };
  const bag = await openRecords(t, [record]);
  assert.deepEqual(await bag.map(role("version")).compute(), ["7.1.0"]);
});

test("reviews are found in lists at any depth", async (t) => {
  const reviews = [5, 1, 4].map((rating, n) => ({ rating, text: praise(n) }));
  const reply = { developerComment: { text: "We are sorry" } };
  for (const [record, path] of [
    [{ result: { page: { reviews } } }, "result.page.reviews[].rating"],
    [
      { huts: [{ reviews: reviews.slice(0, 2) }, { reviews: reviews.slice(2) }] },
      "huts[].reviews[].rating",
    ],
    [
      { thread: reviews.flatMap((userComment) => [{ userComment }, reply]) },
      "thread[].userComment.rating",
    ],
  ]) {
    const bag = await openRecords(
      t,
      createRecords((n) => ({ sku: `S${n}`, ...record }), 2),
    );
    const { fields, reviews: count, sentiment, problems } = await bag.report();
    assert.deepEqual([fields.rating, fields.product, count, problems], [path, "sku", 6, []]);
    assert.deepEqual(sentiment, { negative: 2, neutral: 0, positive: 4 });
  }
});

test("a field that is renamed within a file keeps its role", async (t) => {
  const early = (n) => ({ rating: 5, text: praise(n), date: "01/02/2024", asin: "A" });
  const late = (n) => ({ stars: 1, body: complaint(n), created_at: "13/02/2024", sku: "B" });
  // 4,000 records are more than the schema is first inferred from.
  for (const earlyCount of [3, 4000]) {
    const lines = toJsonLines([...createRecords(early, earlyCount), ...createRecords(late, 12)]);
    const bag = await open(new Blob([lines]), { blocksize: 50_000 });
    t.after(() => bag.close());
    const roles = ["sentiment", "text", "time", "product"];
    const rows = await bag
      .select(Object.fromEntries(roles.map((name) => [name, role(name)])))
      .compute();
    assert.deepEqual(Object.values(rows[0]), [1, praise(0), Date.UTC(2024, 1, 1), "A"]);
    assert.deepEqual(Object.values(rows.at(-1)), [-1, complaint(11), Date.UTC(2024, 1, 13), "B"]);
    assert.deepEqual((await bag.source()).problems, []);
  }
});

test("a renamed rating on another scale, or with other values, is reported and not merged", async (t) => {
  const stars = createRecords(() => ({ rating: 5, text: "Dry boots" }));
  for (const [others, count] of [
    [createRecords((n) => ({ score: n % 2 ? 4 : 10, text: "Wet boots" })), 12],
    [[{ rating: 5, score: 2 }, { score: 3 }], 1],
  ]) {
    const { sentiment, problems } = await (await openRecords(t, [...stars, ...others])).report();
    assert.equal(sentiment.negative + sentiment.neutral, 0);
    assert.deepEqual(
      problems.map(({ code }) => code),
      Array(count).fill("other-field"),
    );
  }
});

test("problems() lists every problem with its line", async (t) => {
  const lines = createRecords((n) => (n % 2 ? '{"rating": "?"}' : '{"rating": 4}'), 100);
  const bag = await open(new Blob([lines.join("\n")]));
  t.after(() => bag.close());
  assert.equal((await bag.source()).problems.length, 21);
  assert.deepEqual(
    (await bag.problems()).map(({ line }) => line),
    createRecords((n) => 2 * n + 2, 50),
  );
});
