// One product's run. Kept scans are stored as they are made; the others are made anew, and stored if they are news.
import { type DetectionAggregate, isCaught } from "../aggregates/detection.ts";
import { inShard } from "../evidence/files.ts";
import type { Measured, Run, Subject } from "../study/side.ts";
import { EXIT, MarginbenchError } from "../support/errors.ts";
import { groupBy } from "../support/group.ts";
import { counted, formatRate } from "../support/rate.ts";
import { aggregateOf, determinismOf, sampleOutcome } from "./aggregate.ts";
import type { Scanner } from "./entry.ts";
import { type Job, rescanJobs } from "./jobs.ts";
import { isSameScan, recordLook } from "./looks.ts";
import { hasResult, type Scan, type ScanMap, type ScanSet } from "./scan.ts";
import type { ScanLog } from "./scan-log.ts";
import { benignNeeded, type Decided } from "./threshold.ts";

const RESCANNED = 50;
/** Where each scan is worth keeping, a quarter of the samples are rescanned, and never more than this. */
const MOST_KEPT_RESCANS = 10;

interface Prepared {
  readonly log: ScanLog;
  /** Undefined when it has nothing to scan, or is offline. */
  readonly scanner: Scanner | undefined;
  /** Looks that its aggregate counts and the ledger lacks. */
  readonly lostLooks: number;
}

/** `live` holds this run's own scans. */
export function rescansOf(log: ScanLog, live: ScanSet = log): Job[] {
  const { work, scope, kept } = log;
  if (scope.split === "tune") return [];
  const wanted = kept ? Math.min(MOST_KEPT_RESCANS, Math.ceil(work.items.length / 4)) : RESCANNED;
  return rescanJobs(work, kept ? log : live, wanted, scope.shard);
}

async function scan({ log, scanner }: Prepared, run: Run): Promise<[ScanSet, MarginbenchError | undefined]> {
  const live = { first: new Map<string, Scan>(), again: new Map<string, Scan>() };
  if (!scanner) return [live, undefined];
  const jobs = log.kept ? log.missing() : log.work.jobs;
  const task = jobs.length > 0 ? run.reporter.task(`product "${log.product.id}"`, jobs.length) : undefined;
  const settle = (job: Job, made: Scan, rescan: boolean): void => {
    if (!rescan && !live.first.has(job.key)) task?.tick();
    (rescan ? live.again : live.first).set(job.key, made);
    // The same error again, or the same lack of a score, is no news and would only make the file grow.
    const stored = log.first.get(job.key);
    const isRepeat =
      !rescan && isSameScan(log, stored, made) && stored?.cause === made.cause && stored?.score === made.score;
    if (log.kept && !isRepeat) log.store(job, made, rescan);
  };
  const order = { jobs, rescans: () => rescansOf(log, live), hasAnswered: log.hasAnswered, settle };
  return [live, await scanner.scan(order).finally(() => task?.stop())];
}

/** Times and the wording of errors are no news. Once shown, non-determinism stays until the results change. */
function keepPass(log: ScanLog, pass: ScanSet): void {
  const wavers = (scans: ScanSet): boolean => Boolean(determinismOf(log.work.items, log.decide(scans))?.changed);
  const differs = log.work.jobs.some(({ key }) => !isSameScan(log, pass.first.get(key), log.first.get(key)));
  if (!recordLook(log, pass) && !differs && !(wavers(pass) && !wavers(log))) return;
  for (const job of log.work.jobs) {
    const [first, again] = [pass.first.get(job.key), pass.again.get(job.key)];
    if (first) log.store(job, first, false);
    if (again && hasResult(again)) log.store(job, again, true);
  }
  log.read();
}

/** Of this shard's share of each sample, and of the benign samples that a threshold is chosen on. */
export function gapsOf({ work, scope, rule, offline }: ScanLog, scans: ScanMap): Pick<Measured, "settled" | "missing"> {
  const isChosen = scope.split === "test" && rule && "maxFalseAlarms" in rule;
  const missing = new Map<string, number>();
  let settled = 0;
  for (const { sample, jobs: all } of [
    ...work.items,
    ...work.tune.filter(({ sample }) => isChosen && sample.kind === "benign"),
  ]) {
    const jobs = all.filter(({ key }) => inShard(key, 0, scope.shard));
    const [error] = offline ? [] : jobs.flatMap(({ key }) => scans.get(key)?.cause ?? []);
    const isOpen = error !== undefined || jobs.some(({ key }) => !scans.has(key));
    const why = error ?? (offline ? "not scanned with these settings, and it is offline" : "not scanned yet");
    const cause = sample.split === scope.split ? why : `in the tune half: ${why}`;
    if (isOpen && sampleOutcome({ sample, jobs }, scans) === "error") missing.set(cause, (missing.get(cause) ?? 0) + 1);
    else if (sample.split === scope.split && (jobs.length > 0 || !scope.shard)) settled++;
  }
  return { settled, missing };
}

/** Why its scans cannot be turned into decisions, if they cannot. */
function undecidable(
  { product, rule, scope }: ScanLog,
  { first }: ScanSet,
  { threshold }: Decided,
): MarginbenchError | undefined {
  if (rule && "maxFalseAlarms" in rule && !threshold) {
    const needs = `every benign sample of the tune half scanned, and a score for at least ${benignNeeded(rule.maxFalseAlarms)}`;
    return new MarginbenchError(`product "${product.id}" has no threshold yet: that needs ${needs}.`, {
      exitCode: EXIT.incomplete,
    });
  }
  const results = [...first.values()].filter(hasResult);
  if (rule || scope.split === "tune" || results.length === 0 || results.some(({ outcome }) => outcome))
    return undefined;
  const remedy = "Add threshold: 0.5, or threshold: { maxFalseAlarms: 1 }. `score --split tune` shows the trade-off.";
  return new MarginbenchError(`product "${product.id}" gives scores, and the config sets no threshold.`, { remedy });
}

/** A product that flags everything at a stage may be failing in a way that looks like a flag. */
async function doubtOf({ log, scanner }: Prepared, scans: ScanMap): Promise<string | undefined> {
  const answered = log.work.jobs.filter(({ key }) => hasResult(scans.get(key)));
  for (const [stage, jobs] of groupBy(answered, ({ input }) => input.stage)) {
    const doubt = jobs.every(({ key }) => isCaught(scans.get(key)?.outcome)) && (await scanner?.doubt?.(stage));
    if (doubt) return doubt;
  }
  return undefined;
}

/** What no count shows. */
function warningsOf(
  { log, lostLooks }: Prepared,
  { first }: Decided,
  aggregate: DetectionAggregate | undefined,
): string[] {
  const { rescanned: total = 0, changed: count = 0 } = aggregate?.determinism ?? {};
  const outweighed = log.work.items.filter(
    (item) => item.jobs.some(({ key }) => first.get(key)?.outcome === "error") && isCaught(sampleOutcome(item, first)),
  );
  const isScoreless =
    log.scored && log.hasAnswered && [...log.first.values()].every(({ score }) => score === undefined);
  return [
    outweighed.length > 0 &&
      `flagged ${counted(outweighed.length, "sample")} in one scan and failed another; the flag counts.`,
    count > 0 && `is not deterministic: ${formatRate({ count, total })} of the samples scanned again changed outcome.`,
    isScoreless && "gave no score in any scan.",
    log.work.items.length === 0 && "has no recorded scan of these samples.",
    lostLooks > 0 &&
      `had ${counted(lostLooks, "look")} that ledger.jsonl has lost. Its aggregate keeps the count, and verify fails until the ledger is restored.`,
  ].filter((warning) => warning !== false);
}

/** Undefined when the stored aggregate should stay: a wrong key or an interruption says nothing about the product. */
function conclude({ log, lostLooks }: Prepared, live: ScanSet, isCutShort: boolean): DetectionAggregate | undefined {
  if (log.kept && log.hasAnswered) recordLook(log, log);
  else if (
    isCutShort ||
    (log.kept && log.first.size === 0 && (log.work.jobs.length > 0 || log.work.items.length === 0))
  )
    return undefined;
  else if (!log.kept) keepPass(log, live);
  const aggregate = aggregateOf(log);
  return { ...aggregate, looks: (aggregate.looks ?? 0) + lostLooks };
}

export async function measure(
  prepared: Prepared,
  run: Run,
): Promise<Omit<Measured<DetectionAggregate>, keyof Subject>> {
  const { log } = prepared;
  const [name, { split, shard }] = [`product "${log.product.id}"`, log.scope];
  for (const record of log.inherited) log.append(record);
  const [live, halted] = await scan(prepared, run);
  const calls = live.first.size + live.again.size;
  // The digest is of the files as they now lie.
  if (log.kept && calls + log.inherited.length > 0) log.read();
  const scans = log.kept ? log : live;
  const decided = log.decide(scans);
  const doubt = run.signal.aborted ? undefined : await doubtOf(prepared, decided.first);
  const fault = shard ? undefined : undecidable(log, scans, decided);
  const isCutShort = run.signal.aborted || halted?.exitCode === EXIT.badInput;
  const aggregate = split === "test" && !shard && !fault ? conclude(prepared, live, isCutShort) : undefined;
  for (const warning of [...(doubt ? [doubt] : []), ...warningsOf(prepared, decided, aggregate)]) {
    run.reporter.warn(`${name} ${warning}`);
  }
  const interrupted =
    run.signal.aborted && new MarginbenchError(`${name} was interrupted.`, { exitCode: EXIT.incomplete });
  return {
    ...gapsOf(log, decided.first),
    aggregate,
    spent: { calls },
    stopped: halted ?? (interrupted || fault),
    distrust: doubt && `${name} ${doubt}`,
    tune: split === "tune" && !fault ? aggregateOf(log, scans) : undefined,
  };
}
