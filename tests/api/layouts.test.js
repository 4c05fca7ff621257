// Files whose records are easy to lose, invent or mistype, and layouts that the head does not show.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { col, count, open } from "../../dist/lib/index.js";

const toFiles = (contents) => [contents].flat().map((text, index) => new File([text], `f${index}`));

async function withBag(input, options, action) {
  const bag = await open(input, options);
  try {
    return await action(bag);
  } finally {
    await bag.close();
  }
}

/** Checks the records and problem codes with any partition size, and with the inferred options. */
async function assertRecords(text, expected, expectedCodes = []) {
  const read = (options) =>
    withBag(toFiles(text), options, async (bag) => {
      const { files, problems } = await bag.source();
      assert.deepEqual(await bag.compute(), expected);
      return { options: files[0].options, codes: [...new Set(problems.map(({ code }) => code))] };
    });
  const { options, codes } = await read({});
  assert.deepEqual(codes, expectedCodes);
  assert.deepEqual((await read({ blocksize: 1 })).codes, expectedCodes);
  await read(options);
}

const GOOD = { rating: 5, text: "Fresh, strong tea" };
const BAD = { rating: 1, text: "Stale leaves" };
/** Longer than the head from which a layout is inferred. */
const LONG_ROW_COUNT = 6000;
const LONG_TEXT = "A fresh and strong tea that arrived in a sealed tin";

describe("tables", () => {
  for (const delimiter of ["::", "||", "|~|", "~", "¦"]) {
    test(`the delimiter ${delimiter} is detected`, async () => {
      const rows = ["rating,text", "5,Note: a | b", `1,"x${delimiter}y"`];
      await assertRecords(rows.map((row) => row.replace(",", delimiter)).join("\n"), [
        { rating: 5, text: "Note: a | b" },
        { rating: 1, text: `x${delimiter}y` },
      ]);
    });
  }

  test("punctuation in prose is not a delimiter", async () => {
    const lines = ["Lovely tea ** would buy again", "Awful tin ** it leaked all over"];
    await assertRecords(
      lines.join("\n"),
      lines.map((text) => ({ text })),
    );
  });

  test("the header of a pandas or R index is not a record", async () => {
    await assertRecords(",omdöme\n0,Fresh tea\n1,Stale tea\n", [
      { 0: 0, omdöme: "Fresh tea" },
      { 0: 1, omdöme: "Stale tea" },
    ]);
    await assertRecords('"rating","text"\n"1",5,"Fresh, strong tea"\n"2",1,"Stale leaves"\n', [
      { 0: 1, ...GOOD },
      { 0: 2, ...BAD },
    ]);
  });

  test("survey rows below the header are not records", async () => {
    const rows = '5,"Fresh, strong tea"\n1,Stale leaves\n';
    const importIds = '"{""ImportId"":""QID4""}","{""ImportId"":""QID5""}"\n';
    for (const subheader of [
      `Overall,Why\n${importIds}`,
      "How was the tea?,Tell us why\n",
      "Response,Open-Ended Response\n",
    ]) {
      await assertRecords(`rating,text\n${subheader}${rows}`, [GOOD, BAD]);
    }
  });

  test("a first record with an invalid rating is not a survey row", async () => {
    const expected = [{ rating: "ask later", text: "Is it tea?" }, BAD, BAD];
    const csv = "rating,text\nask later,Is it tea?\n1,Stale leaves\n1,Stale leaves\n";
    await assertRecords(csv, expected, ["odd-rating"]);
  });

  test("rows that are quoted as a whole are split", async () => {
    const wrapped = '"5,""Fresh, strong tea"""\n';
    await assertRecords(`"rating,text"\n${wrapped}"1,Stale leaves"\n`, [GOOD, BAD]);
    await assertRecords(`rating,text\n${"1,Stale leaves\n".repeat(3)}${wrapped}`, [
      BAD,
      BAD,
      BAD,
      GOOD,
    ]);
  });

  test("unescaped quotes stay in their cell", async () => {
    const texts = ['Sold as "green", but black', 'A 3" tin', 'Called "best"', 'So "hot" and\ndark'];
    await assertRecords(
      `text,rating\n${texts.map((text) => `"${text}",4\n`).join("")}`,
      texts.map((text) => ({ text, rating: 4 })),
      ["stray-quote"],
    );
  });

  test("a later header reorders and adds columns", async () => {
    const csv =
      'rating,text\n5,"Fresh, strong tea"\nText,id,Rating\nStale leaves,7,1\nrating,text\n1,Stale leaves\n';
    await assertRecords(csv, [GOOD, { ...BAD, id: 7 }, BAD], ["not-a-record"]);
  });
});

test("a byte-order mark between concatenated files is ignored", async () => {
  for (const [first, second] of [
    [`${JSON.stringify(GOOD)}\n`, `${JSON.stringify(BAD)}\n`],
    [JSON.stringify([GOOD]), JSON.stringify([BAD])],
    ['rating,text\n5,"Fresh, strong tea"\n', '"1",Stale leaves\n'],
    ["rating: 5\ntext: Fresh, strong tea\n\n", "rating: 1\ntext: Stale leaves\n"],
  ]) {
    await assertRecords(`\ufeff${first}\ufeff${second}`, [GOOD, BAD]);
  }
});

test("XML is refused with or without a declaration, and HTML in a review is not", async () => {
  for (const xml of ["<feed>\n<item>Tea</item>", '<!-- export -->\n<row text="Tea"/>\n']) {
    await assert.rejects(
      withBag(toFiles(xml), {}, (bag) => bag.count()),
      /it is XML/,
    );
  }
  const lines = ["<p>Fresh tea in a tin</p>", "<3 the smell of it"];
  await assertRecords(
    lines.join("\n"),
    lines.map((text) => ({ text })),
  );
});

describe("a JSON wrapper with several lists", () => {
  test("every list of records is read and named", async () => {
    const wrapper = {
      shop: { reviews: [GOOD] },
      total: 3,
      web: { eu: [BAD], us: [{ rating: 3 }] },
    };
    await assertRecords(JSON.stringify(wrapper), [
      { ...GOOD, key: "shop" },
      { ...BAD, key: "web.eu" },
      { rating: 3, key: "web.us" },
    ]);
  });

  test("a list of other objects is reported and not read", async () => {
    for (const other of [
      { user: "shop", text: "Thank you" },
      { name: "Tea", rating: 4.2 },
    ]) {
      await assertRecords(
        JSON.stringify({ reviews: [GOOD, BAD], other: [other] }),
        [GOOD, BAD],
        ["skipped-list"],
      );
    }
  });

  test("a list that starts after the head is read", async () => {
    const green = Array(LONG_ROW_COUNT).fill({ rating: 5, text: LONG_TEXT });
    const files = toFiles(JSON.stringify({ green, black: [BAD, BAD] }));
    const counts = await withBag(files, { blocksize: 50_000 }, async (bag) => {
      await bag.count();
      return bag.foldby("key", count()).compute();
    });
    assert.deepEqual(Object.fromEntries(counts), { green: LONG_ROW_COUNT, black: 2 });
  });
});

describe("column types", () => {
  const readColumn = (contents, name) =>
    withBag(toFiles(contents), {}, (bag) => bag.pluck(name).compute());
  const toCsv = (name, cells) =>
    `rating,text,${name}\n${cells.map((cell) => `5,Tea,"${cell}"\n`).join("")}`;

  for (const [name, cells, expected = cells] of [
    ["firmware", ["2.1", "2.10", "3"]],
    ["appVersion", ["2.9", "2.10"]],
    ["item_id", ["12e3", "12000"]],
    ["price", ["2.1", "2.10"], [2.1, 2.1]],
    ["size", ["2.10", "3.25"], [2.1, 3.25]],
    [
      "price",
      ["1,250.75", "1,250", "12 500", "1,25,000", "1,2,3"],
      [1250.75, 1250, 12500, 125000, "1,2,3"],
    ],
    ["price", ["1 250,75", "1.250", "4,5"], [1250.75, 1250, 4.5]],
    ["helpful_votes", ["1.250", "3"], [1250, 3]],
  ]) {
    test(`${name}: ${cells.join(" | ")}`, async () => {
      assert.deepEqual(await readColumn(toCsv(name, cells), name), expected);
    });
  }

  test("a column has one type in all files", async () => {
    const [numeric, mixed] = [toCsv("sku", [123]), toCsv("sku", [123, "A7", "B8"])];
    const toJsonLines = (sku) => JSON.stringify({ rating: 5, text: "Tea", sku });
    const readKeys = (contents) =>
      withBag(
        toFiles(contents),
        {},
        async (bag) => (await bag.foldby("sku", count()).compute())[0],
      );
    assert.deepEqual(await readKeys([numeric, mixed]), ["123", 2]);
    assert.deepEqual(await readKeys([toJsonLines("123"), numeric]), ["123", 2]);
    assert.deepEqual(await readKeys([mixed, toJsonLines(123)]), [123, 2]);
    assert.deepEqual(await readKeys([toCsv("sku", ["2.1"]), toCsv("sku", ["2.10"])]), ["2.1", 1]);
  });

  test("text with unambiguous thousands separators counts in a sum", async () => {
    const lines = ["1,250.75", "1.000,25"].map((price) => JSON.stringify({ price })).join("\n");
    assert.equal(await withBag(toFiles(lines), {}, (bag) => bag.sum("price")), 2251);
  });
});

describe("evidence after the head", () => {
  const head = `rating,text,firmware\n${`5,"${LONG_TEXT}",2.1\n`.repeat(LONG_ROW_COUNT)}`;
  const tail = `1,"Not \\"fresh\\", and\nlate",2.10\nfirmware,rating,text\n${"3,2,Weak\n".repeat(9000)}text,firmware,rating\n${"Thin,3,4\n".repeat(9000)}`;
  const inputs = {
    file: () => toFiles(head + tail),
    stream: () => new Blob([head, tail]).stream(),
  };

  for (const [name, createInput] of Object.entries(inputs)) {
    test(`refines the dialect, header and types of a ${name}`, async () => {
      await withBag(createInput(), { blocksize: 20_000 }, async (bag) => {
        const counts = await bag.foldby("firmware", count()).compute();
        assert.deepEqual(Object.fromEntries(counts), { 2.1: LONG_ROW_COUNT, "2.10": 1, 3: 18_000 });
        assert.deepEqual(await bag.filter(col("rating").eq(1)).pluck("text").compute(), [
          'Not "fresh", and\nlate',
        ]);
      });
    });

    test(`corrects the iteration of a ${name} where it reaches the evidence`, async () => {
      const ratings = await withBag(createInput(), { blocksize: 20_000 }, (bag) =>
        bag.pluck("rating").compute(),
      );
      assert.deepEqual(ratings, [
        ...Array(LONG_ROW_COUNT).fill(5),
        1,
        ...Array(9000).fill(2),
        ...Array(9000).fill(4),
      ]);
    });
  }
});

test("a file that is not cached is read again from the partition that is needed", async () => {
  const rows = Array.from({ length: 100_000 }, (_, id) => `${id},5,${LONG_TEXT}\n`);
  const file = new File(["id,rating,text\n", rows.join("")], "reviews.csv");
  await withBag(file, { cache: false, blocksize: 100_000 }, async (bag) => {
    await bag.count();
    for (const offset of [90_000, 10, 99_999, 50_000]) {
      assert.equal((await bag.take(1, { offset }))[0].id, offset);
    }
  });
});
