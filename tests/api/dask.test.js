// Each operator against the results of Dask or pandas, which tests/fixtures/dask/record.py records.
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as starfold from "../../dist/lib/index.js";
import { assertClose } from "../support/approximate.js";
import { fixturePath } from "../support/files.js";
import { openRecords } from "../support/records.js";

const { col, compute, count, countDistinct, first, fromSequence, it, list } = starfold;
const { max, mean, min, quantile, std, sum, when } = starfold;
const { dask, pandas, people, cities, ...recorded } = JSON.parse(
  readFileSync(fixturePath("dask/recorded.json"), "utf8"),
);

const [age, note, time] = [col("age"), col("note"), col("time")];
const add = (a, b) => a + b;
const createReducers = (field) => ({
  n: count(),
  scored: count(field("score")),
  sum: sum(field("score")),
  mean: mean(field("score")),
  min: min(field("score")),
  max: max(field("note")),
  std: std(field("score"), { ddof: 1 }),
  first: first(field("score")),
  q: quantile(field("score"), 0.3),
  ages: countDistinct(field("age")),
});

/** The equivalent pipelines for each recorded case. */
const variantsByCase = {
  map: (bag) => [bag.map(age.mul(2).add(1)), bag.map((p) => p.age * 2 + 1)],
  "map with arguments": (bag) => [
    bag.drop("jobs"),
    bag.map(({ ...p }, { keyToDrop }) => delete p[keyToDrop] && p, { keyToDrop: "jobs" }),
  ],
  "map with a lazy argument": (bag) => [bag.map((p, total) => p.age / total, bag.sum("age"))],
  mapPartitions: (bag) => [
    bag.pluck("age").mapPartitions(async (ages) => ages.filter((a) => a % 2)),
  ],
  filter: (bag) => [
    bag.filter(age.gt(40).and(col("city").ne("Oslo"))).pluck("id"),
    bag.filter((p, limit) => p.age > limit && p.city !== "Oslo", 40).pluck("id"),
  ],
  remove: (bag) => [bag.remove(age.gt(40)).pluck("id"), bag.remove((p) => p.age > 40).pluck("id")],
  pluck: (bag) => [bag.pluck("city")],
  "pluck several": (bag) => [bag.pluck(["id", "city"])],
  "pluck with a default": (bag) => [
    bag.pluck("jobs").pluck(1, "none"),
    bag.pluck("jobs.1", "none"),
  ],
  flatten: (bag) => [bag.pluck("jobs").flatten(), bag.map((p) => p.jobs).flatten()],
  "flatten a field": (bag) => [bag.select("id", "jobs").flatten("jobs")],
  derive: (bag) => [
    bag.derive({ decade: age.div(10).floor() }).select("id", "decade"),
    bag.derive({ decade: (p) => Math.floor(p.age / 10) }).select(["id", "decade"]),
    bag.select("id", { decade: (p) => Math.floor(p.age / 10) }),
  ],
  rename: (bag) => [bag.rename({ city: "town" }).select("id", "town")],
  distinct: (bag) => [bag.pluck("city").distinct(), bag.map((p) => p.city).distinct()],
  "distinct by key": (bag) => [
    bag.distinct("city").pluck("id"),
    bag.distinct((p) => [p.city]).pluck("id"),
  ],
  concat: (bag) => [
    bag.pluck("age").concat(bag.pluck("id")),
    bag.pluck("age").concat(bag.map((p) => p.id)),
  ],
  join: (bag) => [
    bag.join(cities, "city", "name").map(list(it.at(0), col("1.id"))),
    bag
      .join(
        fromSequence(cities),
        (p) => p.city,
        (c) => c.name,
      )
      .map(([city, p]) => [city, p.id]),
  ],
  take: (bag) => [bag.pluck("age").take(13), bag.map((p) => p.age).take(13)],
  count: (bag) => [bag.count(), bag.map((p) => p).count()],
  sum: (bag) => [bag.pluck("age").sum(), bag.sum("age"), bag.sum((p) => p.age)],
  mean: (bag) => [bag.pluck("age").mean()],
  min: (bag) => [bag.pluck("age").min()],
  max: (bag) => [bag.max("city")],
  std: (bag) => [bag.pluck("age").std()],
  var: (bag) => [bag.pluck("age").var({ ddof: 1 }), bag.var("age", { ddof: 1 })],
  any: (bag) => [
    compute([30, 90].map((limit) => bag.any(age.gt(limit)))),
    compute([30, 90].map((limit) => bag.map(age.gt(limit)).any())),
  ],
  all: (bag) => [
    compute([10, 30].map((limit) => bag.all(age.gt(limit)))),
    compute([10, 30].map((limit) => bag.all((p) => p.age > limit))),
  ],
  frequencies: (bag) => [bag.pluck("city").frequencies(), bag.foldby((p) => p.city, count())],
  "sorted frequencies": (bag) => [bag.pluck("city").frequencies({ sort: true }).pluck(1)],
  topk: (bag) => [bag.pluck("age").topk(5), bag.map((p) => p.age).topk(5)],
  "topk by key": (bag) => [
    bag.topk(6, age.div(10).floor()).pluck("id"),
    bag.topk(6, (p) => Math.floor(p.age / 10)).pluck("id"),
  ],
  fold: (bag) => [bag.fold({ initial: 0, binop: (total, p) => total + p.age ** 2, combine: add })],
  foldby: (bag) => [
    bag.foldby("city", sum("age")),
    bag.foldby("city", { initial: 0, binop: (total, p) => total + p.age, combine: add }),
    bag.foldby((p) => p.city, {
      initial: () => 0,
      binop: (total, p) => total + p.age,
      combine: add,
    }),
  ],
  "top groups": (bag) => [
    bag.foldby(age.div(5).floor(), count()).topk(5, 1),
    bag.foldby(age.div(5).floor(), count()).topk(5, ([, n]) => n),
  ],
  "bottom groups": (bag) => [
    bag
      .foldby("city", { n: count(), mean: mean("score") })
      .topk(2, it.at(1).get("mean").neg())
      .map([0, "1.mean"]),
    bag.foldby("city", mean("score")).topk(2, it.at(1).mul(-1)),
  ],
  groupby: (bag) => [
    bag
      .groupby("city")
      .collect()
      .map((groups) => groups.map(([city, all]) => [city, all.map((p) => p.id)])),
  ],
  reducers: (bag) => [
    bag.foldby("city", createReducers(col)),
    bag.foldby(
      "city",
      createReducers((name) => (p) => p[name]),
    ),
  ],
  "foldby two keys": (bag) => [bag.foldby(["city", age.div(30).floor()], count())],
  describe: (bag) => [
    bag.describe(),
    bag.describe(["id", "age", "score", "time"]),
    bag.toDataFrame().then((frame) => frame.describe()),
  ],
  correlation: (bag) => [bag.toArray(["id", "age", "score"]).then((array) => array.correlation)],
  bin: (bag) => [bag.map(age.bin([20, 30, 45, 60]))],
  when: (bag) => [
    bag.map(when(age.lt(30), "young").when(col("score").gt(50), "high").otherwise("other")),
  ],
  fillNull: (bag) => [bag.map(col("score").fillNull(age))],
  text: (bag) => [
    bag.map([
      note.length(),
      note.lower(),
      note.upper(),
      note.slice(1, -1),
      note.split(" "),
      note.replace("a", "_"),
      note.startsWith("t"),
      note.contains("é"),
    ]),
  ],
  patterns: (bag) => [
    bag.map([
      note.matches(/über\b/i),
      note.extract(/(\w+)$/),
      note.replace(/(\d+) (\w)/, "$2$1$"),
      note.split(/[aï]/),
    ]),
  ],
  "date parts": (bag) => [
    bag.map([
      time.year(),
      time.month(),
      time.day(),
      time.weekday(),
      time.hour(),
      time.minute(),
      time.toDate(),
    ]),
  ],
  truncate: (bag) => [
    bag.map(["year", "quarter", "month", "week", "day", "hour"].map((unit) => time.truncate(unit))),
  ],
};

for (const [name, expected] of Object.entries(recorded)) {
  test(`${name} agrees with Dask ${dask} and pandas ${pandas}`, async (t) => {
    const sources = [await openRecords(t, people), fromSequence(people, { partitionSize: 7 })];
    for (const result of sources.flatMap(variantsByCase[name])) {
      assertClose(await (result.compute?.() ?? result), expected);
    }
  });
}
