// One product's run. Kept scans are stored as they are made; the others are made anew, and stored if they are news.
import { type DetectionAggregate, isCaught } from "../aggregates/detection.ts";
import { inShard } from "../evidence/files.ts";
import type { ScanRecord } from "../evidence/scans.ts";
import type { Measured, Run } from "../study/side.ts";
import { EXIT, type MarginbenchError } from "../support/errors.ts";
import { counted, formatRate } from "../support/rate.ts";
import { aggregateOf, determinismOf, sampleOutcome } from "./aggregate.ts";
import type { Scanner } from "./entry.ts";
import { type Job, rescanJobs } from "./jobs.ts";
import { newLook, recordLook } from "./looks.ts";
import { hasResult, type Scan, type ScanMap, type ScanSet } from "./scan.ts";
import type { ScanLog } from "./scan-log.ts";

const RESCANNED = 50;
/** Where each scan is worth keeping, a quarter of the samples are rescanned, and never more than this. */
const MOST_KEPT_RESCANS = 10;

export interface Prepared {
  readonly log: ScanLog;
  readonly kept: boolean;
  readonly inherited: readonly ScanRecord[];
  /** Undefined when there is nothing to scan. */
  readonly scanner: Scanner | undefined;
}

/** `live` holds this run's own scans. */
export function rescansOf({ log, kept }: Pick<Prepared, "log" | "kept">, live: ScanSet = log): Job[] {
  const { work, scope } = log;
  if (scope.split === "tune") return [];
  const wanted = kept ? Math.min(MOST_KEPT_RESCANS, Math.ceil(work.items.length / 4)) : RESCANNED;
  return rescanJobs(work, kept ? log : live, wanted, scope.shard);
}

async function scan(prepared: Prepared, run: Run): Promise<[ScanSet, MarginbenchError | undefined]> {
  const { log, kept, scanner } = prepared;
  const live = { first: new Map<string, Scan>(), again: new Map<string, Scan>() };
  if (!scanner) return [live, undefined];
  const jobs = kept ? log.missing() : log.work.jobs;
  const task = run.reporter.task(`product "${log.product.id}"`, jobs.length);
  const settle = (job: Job, made: Scan, rescan: boolean): void => {
    if (!rescan && !live.first.has(job.key)) task.tick();
    (rescan ? live.again : live.first).set(job.key, made);
    // The same error again is no news, and would only make the file grow.
    const isRepeat = !rescan && made.cause !== undefined && log.first.get(job.key)?.cause === made.cause;
    if (kept && !isRepeat) log.store(job, made, rescan);
  };
  const order = { jobs, rescans: () => rescansOf(prepared, live), hasAnswered: log.hasAnswered, settle };
  return [live, await scanner.scan(order).finally(() => task.stop())];
}

/** Times and the wording of errors are no news. Once shown, non-determinism stays until the results change. */
function isNews(log: ScanLog, pass: ScanSet): boolean {
  const wavers = (scans: ScanSet): boolean => Boolean(determinismOf(log.work.items, scans)?.changed);
  const differs = log.work.jobs.some(({ key }) => pass.first.get(key)?.outcome !== log.first.get(key)?.outcome);
  return differs || (wavers(pass) && !wavers(log));
}

/** Stores a finished pass, unless it says what the latest stored one says. */
function keepPass(log: ScanLog, pass: ScanSet): void {
  const look = newLook(log, pass.first);
  if (!look && !isNews(log, pass)) return;
  for (const job of log.work.jobs) {
    const [first, again] = [pass.first.get(job.key), pass.again.get(job.key)];
    if (first) log.store(job, first, false);
    if (again && hasResult(again)) log.store(job, again, true);
  }
  if (look) recordLook(log, look);
  log.read();
}

/** Undefined when the stored aggregate should stay: a wrong key or an interruption says nothing about the product. */
function conclude({ log, kept }: Prepared, live: ScanSet, isCutShort: boolean): DetectionAggregate | undefined {
  if (isCutShort && !(kept && log.hasAnswered)) return undefined;
  if (!kept) keepPass(log, live);
  const look = kept && log.hasAnswered && newLook(log, log.missing().length === 0 ? log.first : undefined);
  if (look) recordLook(log, look);
  return aggregateOf(log);
}

/** Of this shard's share of each sample. Errors beside a catch are in no count, so they are said here. */
function gapsOf(log: ScanLog, scans: ScanMap, run: Run): Pick<Measured, "settled" | "missing"> {
  const missing = new Map<string, number>();
  let [settled, outweighed] = [0, 0];
  for (const item of log.work.items) {
    const jobs = item.jobs.filter(({ key }) => inShard(key, 0, log.scope.shard));
    const outcome = sampleOutcome({ ...item, jobs }, scans);
    const [cause] = jobs.flatMap(({ key }) => scans.get(key)?.cause ?? []);
    if (outcome === "error")
      missing.set(cause ?? "not scanned yet", (missing.get(cause ?? "not scanned yet") ?? 0) + 1);
    else if (jobs.length > 0) settled++;
    if (isCaught(outcome) && cause !== undefined) outweighed++;
  }
  if (outweighed > 0) {
    const samples = counted(outweighed, "sample");
    run.reporter.warn(
      `product "${log.product.id}" flagged ${samples} in one scan and failed another; the flag counts.`,
    );
  }
  return { settled, missing };
}

export async function measure(prepared: Prepared, run: Run): Promise<Omit<Measured<DetectionAggregate>, "reach">> {
  const { log, kept, inherited } = prepared;
  const { id } = log.product;
  for (const record of inherited) log.append(record);
  const [live, stopped] = await scan(prepared, run);
  const calls = live.first.size + live.again.size;
  // The digest is of the files as they now lie.
  if (kept && calls + inherited.length > 0) log.read();
  const scans = kept ? log : live;
  const result = { role: "product", id, ...gapsOf(log, scans.first, run), spent: { calls }, stopped } as const;
  if (log.scope.split === "tune") return { ...result, aggregate: undefined, tune: aggregateOf(log, scans) };
  if (log.scope.shard) return { ...result, aggregate: undefined };
  const aggregate = conclude(prepared, live, run.signal.aborted || stopped?.exitCode === EXIT.badInput);
  if (aggregate?.determinism?.changed) {
    const rate = formatRate({ count: aggregate.determinism.changed, total: aggregate.determinism.rescanned });
    run.reporter.warn(`product "${id}" is not deterministic: ${rate} of the samples scanned again changed outcome.`);
  }
  return { ...result, aggregate };
}
