import * as app from "./app.js";
import * as download from "./download.js";
import * as features from "./features/index.js";
import * as firefox from "./firefox.js";
import * as foldby from "./foldby.js";
import * as formats from "./formats.js";
import * as functions from "./functions.js";
import * as load from "./load.js";
import * as python from "./python.js";
import * as report from "./report.js";
import * as requery from "./requery.js";
import * as scale from "./scale.js";
import * as shapes from "./shapes.js";
import * as small from "./small.js";
import * as topics from "./topics.js";

/**
 * Each has `run(bench)`, and may name the `steps` that it needs of the databases' sessions. One
 * that `isSlow` runs only when it is named.
 */
export const suites = {
  report,
  load,
  requery,
  foldby,
  functions,
  formats,
  small,
  download,
  app,
  firefox,
  shapes,
  topics,
  python,
  features,
  scale,
};
