// From raw review text to ranked bigrams, step by step. `analyze()` does all of this in one call.
//   npm run build && node examples/reviews.js [foods.txt]
import { col, compute, count, it, readText, when } from "starfold";

const show = (step, result) => console.log(`${step}: ${JSON.stringify(result)}`);

// 1. Read raw text, and split it into records at blank lines.
const file = process.argv[2] ?? new URL("data/reviews.txt", import.meta.url);
const blocks = await readText(file, { delimiter: "\n\n" });

// 2. Pick each record's fields out of its `key: value` lines.
const field = (key) => it.extract(new RegExp(`^review/${key}: (.*)$`, "m"));
const votes = field("helpfulness").split("/");
const parsed = blocks.select({
  stars: field("score").toNumber(),
  helpfulness: votes.at(0).div(votes.at(1)),
  text: field("text"),
});

// 3. Tag the sentiment.
const stars = col("stars");
const reviews = parsed.derive({
  sentiment: when(stars.lt(3), "negative").when(stars.gt(3), "positive").otherwise("neutral"),
});
show("first", await reviews.take(1));

// 4. Are helpful reviews longer? How are the stars spread? One pass answers all four.
const isHelpful = col("helpfulness").gt(0.75);
const length = col("text").length();
const figures = await compute({
  helpfulLength: reviews.filter(isHelpful).mean(length),
  otherLength: reviews.remove(isHelpful).mean(length),
  stars: reviews.foldby("stars", count()),
  summary: reviews.describe("stars"),
});
for (const [name, figure] of Object.entries(figures)) show(name, figure);

// 5. Rank bigrams by the number of reviews that have them.
function topBigrams(bag, stopwords) {
  const bigrams = it.words().withoutStopwords({ add: stopwords }).ngrams(2, { distinct: true });
  return bag.pluck("text").map(bigrams).flatten().foldby(it, count()).topk(3, 1).compute();
}
show("bigrams", await topBigrams(reviews, []));

// 6. A product's name says nothing about why people like it: make it a stopword.
const names = ["green", "tea"];
show("without names", await topBigrams(reviews, names));

// 7. What do the negative reviews say? `phrases` is the short way, and far quicker.
const negative = reviews.filter(col("sentiment").eq("negative"));
show("negative", await topBigrams(negative, names));
const options = { k: 3, textRules: "nltk", stopwords: { add: names } };
show("negative, the short way", await negative.phrases("text", options).compute());

await blocks.close();
