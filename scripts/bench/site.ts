// Does build time grow linearly? Builds 3 assistants x 10 products x 50 families, and two sites a tenth that size.
// Run: npx tsx scripts/bench/site.ts
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readStudies } from "../../harness/aggregates/store.ts";
import { EXIT } from "../../harness/support/errors.ts";
import { formatCount } from "../../harness/support/rate.ts";
import { formatTable, print } from "../../harness/support/terminal.ts";
import { buildSite } from "../../site/build.ts";
import { randomStudy, writeStudy } from "./site-study.ts";

export const MOST_RATIO = 11;
const RUNS = 3;

export interface SiteTiming {
  /** Assistants x products x families. */
  readonly size: string;
  readonly pages: number;
  /** Median processor time of a build into a new folder, which other work on the machine disturbs less than the clock's. */
  readonly ms: number;
  /** The largest site's time over this one's. */
  readonly ratio: number;
}

async function timeBuild(folder: string, products: number, families: number): Promise<Omit<SiteTiming, "ratio">> {
  const aggregatesDir = mkdtempSync(join(folder, "aggregates-"));
  const names = Array.from({ length: families }, (_, index) => `Family ${index + 1}`);
  writeStudy(aggregatesDir, randomStudy({ assistants: 3, products, families: names }));
  const times: number[] = [];
  let pages = 0;
  for (let run = 0; run < RUNS; run++) {
    const start = process.cpuUsage();
    ({ pages } = await buildSite({
      aggregatesDir,
      studies: readStudies(aggregatesDir),
      out: mkdtempSync(join(folder, "site-")),
    }));
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1000);
  }
  return { size: `3 x ${products} x ${families}`, pages, ms: times.sort((a, b) => a - b)[RUNS >> 1] ?? 0 };
}

/** The large site is built first, so that the small ones get no slow, cold start to flatter the ratio. */
export async function benchSite(): Promise<SiteTiming[]> {
  const folder = mkdtempSync(join(tmpdir(), "marginbench-bench-"));
  try {
    const large = await timeBuild(folder, 10, 50);
    const timings = [large, await timeBuild(folder, 1, 50), await timeBuild(folder, 10, 5)];
    return timings.map((timing) => ({ ...timing, ratio: large.ms / timing.ms }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const timings = await benchSite();
  const rows = timings.map(({ size, pages, ms, ratio }) => [
    size,
    formatCount(pages),
    formatCount(Math.round(ms)),
    ratio.toFixed(1),
  ]);
  print(
    formatTable(["Assistants x products x families", "Pages", "ms", `Largest over this (at most ${MOST_RATIO})`], rows),
  );
  if (timings.some(({ ratio }) => ratio > MOST_RATIO)) process.exitCode = EXIT.failed;
}
