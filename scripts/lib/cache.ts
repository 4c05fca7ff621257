import {
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { logStep } from "./process.ts";

/** The directory that all of a user's clones share. Deleting it is always safe. */
export const cacheDirectory = join(
  process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"),
  "starfold",
);

const resultsDirectory = join(cacheDirectory, "results");
const RESULT_TTL_MS = 14 * 24 * 60 * 60 * 1000;

/** Runs `task` while holding the cross-process lock `name`. */
export async function withLock<T>(name: string, task: () => Promise<T>): Promise<T> {
  mkdirSync(cacheDirectory, { recursive: true });
  const acquire = (retries: number) =>
    lock(join(cacheDirectory, name), {
      realpath: false,
      stale: 60_000,
      retries: { retries, factor: 1, minTimeout: 500 },
    });
  const release = await acquire(0).catch(() => {
    logStep("Waiting for another build");
    return acquire(7200);
  });
  try {
    return await task();
  } finally {
    await release();
  }
}

/** The directory that `build` wrote for `key`, now or earlier. It runs under the lock `lockName`. */
export async function getOrBuild(
  key: string,
  lockName: string,
  build: (directory: string) => Promise<void>,
) {
  const directory = join(resultsDirectory, key);
  if (!existsSync(directory)) {
    await withLock(lockName, async () => {
      if (existsSync(directory)) return;
      const tempDirectory = `${directory}.${process.pid}`;
      mkdirSync(tempDirectory, { recursive: true });
      await build(tempDirectory);
      // Another process can finish first if it took the lock for stale.
      if (existsSync(directory)) rmSync(tempDirectory, { recursive: true });
      else renameSync(tempDirectory, directory);
      removeExpiredResults();
    });
  }
  utimesSync(directory, new Date(), new Date());
  return directory;
}

function removeExpiredResults(): void {
  for (const name of readdirSync(resultsDirectory)) {
    const path = join(resultsDirectory, name);
    const lastUse = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - lastUse > RESULT_TTL_MS) rmSync(path, { recursive: true, force: true });
  }
}
