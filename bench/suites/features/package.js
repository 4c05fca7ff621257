import * as starfold from "../../../dist/lib/index.js";
import { FIELDS } from "../../lib/bench.js";
import { listFeatures, timeFeatures, timeLoad } from "../../page/features.js";
import { READS, timeRead } from "./formats.js";

const VERBS = Object.keys(listFeatures(starfold, FIELDS));

/** The package as an interface, given how to run the two timings of page/features.js. */
function createPackageInterface(load, features) {
  async function time(names, { path, fields, records }, browser) {
    const verbs = names.filter((name) => VERBS.includes(name));
    const times = verbs.length > 0 ? await features(path, { fields, names: verbs }, browser) : {};
    for (const name of names.filter((name) => READS.includes(name))) {
      times[name] = await timeRead(name, records, (path) => load(path, browser));
    }
    return times;
  }
  return { names: [...VERBS, ...READS], time };
}

async function inPage(files, [timing, argument]) {
  const timings = await import("/bench/page/features.js");
  return { value: await timings[timing](await importLibrary(), files, argument) };
}

export const loadInChromium = async (path, browser) =>
  (await browser.runCold([path], inPage, ["timeLoad"])).value;

export const inChromium = createPackageInterface(
  loadInChromium,
  async (path, selection, browser) =>
    (await browser.runCold([path], inPage, ["timeFeatures", selection])).value,
);

export const inNode = createPackageInterface(
  (path) => timeLoad(starfold, path),
  (path, selection) => timeFeatures(starfold, path, selection),
);
