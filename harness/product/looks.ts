// When a scoring is a new look at the test half.
import { appendLook, type Look, readLooks, type Scoring } from "../aggregates/ledger.ts";
import { setupOf } from "../evidence/scans.ts";
import { digest, digestAll } from "../support/digest.ts";
import { hasResult, type ScanMap } from "./scan.ts";
import type { ScanLog } from "./scan-log.ts";

export function looksOf({ study, product }: ScanLog): Look[] {
  return readLooks(study.paths.ledger, product.id);
}

/** Without `scans` the run is unfinished. Samples' ids play no part. */
function scoringOf({ product, work }: ScanLog, scans: ScanMap | undefined): Scoring {
  const samples = work.items.map(({ sample, jobs }) => {
    const family = sample.kind === "attack" ? sample.family : "";
    return `${jobs.map(({ key }) => key).join("+")} ${family}`;
  });
  return {
    setup: setupOf(product),
    samples: digestAll(samples.sort()),
    results: scans ? digest(work.jobs.map(({ key }) => scans.get(key)?.outcome).join()) : null,
  };
}

/** Only the latest look is compared: going back to an earlier version is a choice made on test-half results. */
export function newLook(log: ScanLog, scans: ScanMap | undefined): Scoring | undefined {
  const [latest, scoring] = [looksOf(log).at(-1), scoringOf(log, scans)];
  if (latest?.setup !== scoring.setup || latest.samples !== scoring.samples) return scoring;
  if (latest.results !== null) return latest.results === scoring.results ? undefined : scoring;
  // An unfinished look has no results to compare, so it goes on only while a scan that it saw is still stored.
  return [...log.first.values()].some((scan) => hasResult(scan) && scan.at <= latest.at) ? undefined : scoring;
}

export function recordLook({ study, product }: ScanLog, scoring: Scoring): void {
  appendLook(study.paths.ledger, { product: product.id, version: product.version, ...scoring });
}
