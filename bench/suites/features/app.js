import { dropAndWatch } from "../../lib/app.js";

const button = (page, name) => page.getByRole("button", { name, exact: true }).first();
const press = (name) => (page) => button(page, name).click();
const pressFirst = (selector) => (page) => page.locator(selector).first().press("Enter");
const choose = (name, label) => (page) =>
  page.getByRole("combobox", { name, exact: true }).selectOption({ label });
const type = (label, text) => (page) => page.getByLabel(label, { exact: true }).fill(text);
const search = (text) => async (page) => {
  await type("Search reviews", text)(page);
  await button(page, `Remove Contains “${text}”`).waitFor();
};
const save = (name) => (page) => Promise.all([page.waitForEvent("download"), press(name)(page)]);
const exported = (name) => [press("Export"), save(name)];

/** The actions that lead to each feature. The last is timed, or the drop if there is none. */
const FEATURES = {
  Overview: [],
  "Overview, filtered": [press("5★")],
  "the filter's values": [press("Filter")],
  Phrases: [press("Phrases")],
  "Phrases of 4 words": [press("Phrases"), choose("Length", "4 words")],
  "Phrases by strength": [press("Phrases"), choose("Rank by", "Strength")],
  "a new stopword": [press("Phrases"), pressFirst(".stopword-buttons button")],
  "the reviews behind a phrase": [press("Phrases"), pressFirst(".phrase-cell .link")],
  Compare: [press("Phrases"), press("Compare")],
  Trends: [press("Phrases"), press("Trends")],
  Themes: [
    press("Phrases"),
    press("Themes"),
    type("Name", "Taste"),
    type("Phrases, with commas between", "tastes like, flavor"),
    press("Add theme"),
  ],
  Groups: [press("Groups")],
  Reviews: [press("Reviews")],
  "Reviews, sorted": [press("Reviews"), choose("Sort by", "Longest")],
  "Reviews, searched": [press("Reviews"), search("stale")],
  Table: [press("Table")],
  Source: [press("Source")],
  "a table as CSV": [save("Save Statistics as CSV")],
  "a chart as SVG": [save("Save Ratings as SVG")],
  "the report": exported("Report HTML, to share or print"),
  "rows as CSV": exported("Selected rows CSV"),
  "rows as JSON Lines": exported("Selected rows JSON Lines"),
  "rows as Arrow": exported("Selected rows Arrow"),
  "the recipe": exported("Save recipe These settings"),
};

/** Each feature has a page of its own, since the app remembers its answers. */
async function timeFeature(page, path, actions) {
  const watch = await dropAndWatch(page, path);
  let ms = await watch.waitUntilIdle();
  for (const act of actions) {
    await act(page);
    ms = await watch.waitUntilIdle();
  }
  return { ms };
}

export const app = {
  names: Object.keys(FEATURES),
  async time(names, { path }, browser) {
    const times = {};
    for (const name of names) {
      const measure = (page) => timeFeature(page, path, FEATURES[name]);
      times[name] = (await browser.withFreshPage("dist/site/", measure)).ms;
    }
    return times;
  },
};
