// Types flow through a pipeline. The type checker runs this file; nothing else does.
import {
  type Bag,
  col,
  compute,
  count,
  first,
  fromSequence,
  it,
  mean,
  open,
  readText,
  role,
  type Summary,
  sum,
  type Value,
  when,
} from "starfold";

/** True only for the very same type, so `any` fails it. */
type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<A>(value: A): {
  is<B>(...proof: Same<A, B> extends true ? [] : [never]): void;
};

interface Job {
  title: string;
}
interface Person {
  name: string;
  age: number;
  address: { city: string };
  jobs: Job[];
}
type Maybe<T> = T | null;

const people = await open<Person>("people.jsonl");

// @ts-expect-error The check itself can fail.
typeOf(people).is<Bag<Job>>();
typeOf(await readText("a.txt")).is<Bag<string>>();
typeOf(await (await open("a.csv")).pluck("Score").take(1)).is<Value[]>();

typeOf(people.map((person) => person.age)).is<Bag<number>>();
typeOf(people.map((person, by: number) => person.age / by, people.sum("age"))).is<Bag<number>>();
// @ts-expect-error A further argument has the wrong type.
people.map((person, by: number) => person.age / by, "two");
// @ts-expect-error There is no such field.
people.filter((person) => person.agee > 3);
typeOf(people.map(col("age").gt(3))).is<Bag<Maybe<boolean>>>();
typeOf(people.map(role("text"))).is<Bag<Maybe<string>>>();
typeOf(people.map(when(col("age").gt(3), "old").otherwise(0))).is<Bag<"old" | 0>>();
typeOf(people.mapPartitions(async (all) => [all.length])).is<Bag<number>>();
typeOf(fromSequence([1, null]).filter((n) => n !== null)).is<Bag<number>>();

typeOf(people.pluck("address.city")).is<Bag<string>>();
typeOf(people.pluck(["name", "age"])).is<Bag<[string, number]>>();
typeOf(people.pluck("jobs").flatten()).is<Bag<Job>>();
typeOf(people.select("name", "jobs").flatten("jobs")).is<Bag<{ name: string; jobs: Job }>>();
typeOf(people.select("age").rename({ age: "years" })).is<Bag<{ years: number }>>();
typeOf(people.join([{ city: "Oslo" }], "address.city", "city")).is<
  Bag<[{ city: string }, Person]>
>();

const derived = people.derive({ n: col("jobs").length(), adult: (person) => person.age >= 18 });
const frame = await derived.drop("jobs", "address").select("n", "adult").toDataFrame();
typeOf(frame.toRows()).is<{ n: Maybe<number>; adult: boolean }[]>();

const reducers = { n: count(), age: mean("age"), name: first(col<string>("name")) };
typeOf(people.foldby("name", reducers)).is<
  Bag<[string, { n: number; age: Maybe<number>; name: Maybe<string> }]>
>();
typeOf(
  people.foldby(
    (person) => person.age,
    sum((person: Person) => person.age),
  ),
).is<Bag<[number, number]>>();
typeOf(
  people.foldby((person) => person.age, {
    initial: 0,
    binop: (n) => n + 1,
    combine: (a, b) => a + b,
  }),
).is<Bag<[number, number]>>();
// @ts-expect-error A fold needs combine.
people.fold({ initial: 0, binop: (n: number) => n + 1 });
typeOf(people.groupby("age")).is<Bag<[number, Person[]]>>();
typeOf(people.pluck("name").frequencies().topk(3, it.at(1))).is<Bag<[string, number]>>();

typeOf(await people.max("name").compute()).is<Maybe<string>>();
typeOf(await people.pluck("age").describe()).is<Summary>();
typeOf(await compute([people.count(), people.pluck("name")])).is<[number, string[]]>();
typeOf(await compute({ old: people.any(col("age").gt(90)) })).is<{ old: boolean }>();
for await (const person of people) typeOf(person).is<Person>();
