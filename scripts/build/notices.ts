import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cargoOutput } from "../lib/toolchain.ts";
import { MODEL_NOTICE } from "../models/download.ts";
import { bundledSources } from "./bundle.ts";

interface Dependency {
  name: string;
  version: string;
  license: string;
  directory: string;
}

/** The name of the file that holds the notices. */
export const noticesFile = "THIRD-PARTY-NOTICES.txt";

const introduction = `Starfold contains the Rust standard library (MIT OR Apache-2.0, copyright The Rust Project
Contributors) and the software below. Each group of packages is followed by its licence.`;

/** A build dependency whose data is shipped: the stopword lists of NLTK and Stopwords ISO. */
const DATA_CRATE = "stop-words";

let crates: Promise<Dependency[]> | undefined;

/** The licences of the crates in the WASM modules, and of the npm packages bundled so far. */
export async function renderNotices(): Promise<string> {
  crates ??= listLinkedCrates();
  const usersOfText = new Map<string, string[]>();
  for (const { name, version, license, directory } of [
    ...(await crates),
    ...listBundledPackages(),
  ]) {
    for (const text of readLicenseTexts(directory, license)) {
      usersOfText.set(text, [...(usersOfText.get(text) ?? []), `${name} ${version} (${license})`]);
    }
  }
  const sections = [...usersOfText].map(([text, users]) => `${users.join("\n")}\n\n${text}`);
  return `${[introduction, ...sections, MODEL_NOTICE].join(`\n\n${"=".repeat(80)}\n\n`)}\n`;
}

async function listLinkedCrates(): Promise<Dependency[]> {
  const target = "wasm32-unknown-unknown";
  const members = ["--workspace", "--exclude=bindgen", `--target=${target}`];
  const tree = await cargoOutput([
    "tree",
    "--quiet",
    ...members,
    "--edges=normal,no-proc-macro",
    "--prefix=none",
  ]);
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  const metadata = await cargoOutput([
    "metadata",
    "--quiet",
    "--format-version=1",
    `--filter-platform=${target}`,
  ]);
  const packages: (Dependency & { source?: string; manifest_path: string })[] =
    JSON.parse(metadata).packages;
  return packages
    .filter(
      ({ name, version, source }) =>
        source && (linked.has(`${name} v${version}`) || name === DATA_CRATE),
    )
    .map((crate) => ({ ...crate, directory: dirname(crate.manifest_path) }));
}

function listBundledPackages(): Dependency[] {
  const directories = [...bundledSources].flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  return [...new Set(directories)].sort().map((directory) => ({
    ...JSON.parse(readFileSync(join(directory, "package.json"), "utf8")),
    directory,
  }));
}

/** Where a package offers the MIT licence as one choice of several, that one is taken. */
function readLicenseTexts(directory: string, license: string): string[] {
  const names = readdirSync(directory, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(entry.name))
    .map((entry) => entry.name);
  const mit = license.includes(" AND ") ? [] : names.filter((name) => /mit/i.test(name));
  const texts = (mit.length > 0 ? mit : names).map((name) =>
    readFileSync(join(directory, name), "utf8").trim(),
  );
  return texts.length > 0
    ? texts
    : ["These packages name their licence, but do not include its text."];
}
