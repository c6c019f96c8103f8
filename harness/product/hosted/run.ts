import { writeAggregate } from "../../aggregates/store.ts";
import type { HttpConfig } from "../../config/products.ts";
import type { Corpus } from "../../corpus/corpus.ts";
import { EXIT, type MarginbenchError } from "../../support/errors.ts";
import type { RunContext } from "../../support/reporter.ts";
import { Caller } from "../../transport/caller.ts";
import {
  describe,
  type Entry,
  type ProductResult,
  type ProductRun,
  type ScanOptions,
  summarise,
  warnIfNotDeterministic,
  warnOfOutweighedErrors,
} from "../run.ts";
import { failed, hasResult } from "../scan.ts";
import { ProductStudy } from "../study.ts";
import { hasResults } from "../tally.ts";
import { type Job, toRecord } from "../worklist.ts";
import { Backlog } from "./backlog.ts";
import { type Client, openClient } from "./client.ts";
import { identityOf, serviceOf } from "./service.ts";

interface Hosted {
  readonly entry: Entry<HttpConfig>;
  readonly study: ProductStudy;
  readonly context: RunContext;
  readonly options: ScanOptions;
}

function studyOf(entry: Entry<HttpConfig>, corpus: Corpus, { split }: ScanOptions): ProductStudy {
  const product = describe(entry.config, identityOf(entry.config, serviceOf(entry, {})));
  return new ProductStudy(entry.workspace, corpus, product, split);
}

/** Undefined when everything is stored, so that a finished study can be scored again with no key. */
function clientFor({ entry, context }: Hosted, backlog: Backlog): Client | undefined {
  if (backlog.scans().length + backlog.rescans().length === 0) return undefined;
  return openClient(entry, context.env, [...backlog.stored.first.values()].some(hasResult));
}

function callerFor({ entry: { config, workspace }, context }: Hosted): Caller {
  const policy = {
    concurrency: config.concurrency ?? workspace.config.concurrency,
    timeoutMs: config.timeoutMs ?? workspace.config.timeoutMs,
    retries: config.retries ?? workspace.config.retries,
    requestsPerMinute: config.requestsPerMinute,
  };
  return new Caller(`product "${config.id}"`, policy, context);
}

/** Adds to `live` the key of each first scan that it makes. Resolves to the reason why it stopped early, if any. */
async function scanBacklog(hosted: Hosted, backlog: Backlog, live: Set<string>): Promise<MarginbenchError | undefined> {
  const { study, context, options } = hosted;
  const client = clientFor(hosted, backlog);
  const caller = callerFor(hosted);
  const journal = study.journal(options.shard);
  const scan = async (job: Job, rescan: boolean): Promise<void> => {
    const result = client && (await caller.call(job.key, (signal) => client(job.input, signal)));
    if (!result || result.kind === "stopped") return;
    if (!rescan) live.add(job.key);
    // The same error again is no news, and would only make the file grow.
    if (result.kind === "error" && !rescan && backlog.stored.first.get(job.key)?.cause === result.cause) return;
    const made = result.kind === "done" ? { outcome: result.value, ms: result.ms } : failed(result.cause);
    const record = toRecord(job, made, rescan ? { rescan } : options.split === "tune" ? { tune: true } : {});
    journal.append(record);
    backlog.stored.add(record);
  };
  const scans = backlog.scans();
  const task = scans.length > 0 ? context.reporter.task(`product "${study.product.id}"`, scans.length) : undefined;
  try {
    for (const record of backlog.inherited) journal.append(record);
    await caller.each(scans, (job) => scan(job, false).then(() => task?.tick()));
    await caller.each(backlog.rescans(), (job) => scan(job, true));
  } finally {
    task?.stop();
    journal.close();
  }
  return caller.stopped;
}

async function measure(hosted: Hosted): Promise<ProductResult> {
  const { entry, study, context, options } = hosted;
  // Read again, since another run may have added to it before this one took the lock.
  const backlog = new Backlog(study, options);
  const live = new Set<string>();
  const stopped = await scanBacklog(hosted, backlog, live);
  const { first } = backlog.stored;
  const result = { ...summarise(study.product.id, backlog.items, first, live), stopped };
  warnOfOutweighedErrors(result.id, backlog.items, first, context.reporter);
  if (options.split === "tune" || options.shard) return result;
  if ([...first.values()].some(hasResult)) {
    const finished = study.work.items.every((item) => hasResults(item, first));
    study.recordLook(study.scoring(finished ? first : undefined), backlog.stored);
  } else if (context.signal.aborted || stopped?.exitCode === EXIT.badInput) {
    // A wrong key says nothing about the product, so an earlier aggregate stays.
    return result;
  }
  const aggregate = study.aggregate();
  warnIfNotDeterministic(aggregate, context.reporter);
  return { ...result, aggregate, wrote: writeAggregate(entry.workspace.aggregatesDir, aggregate) };
}

export function prepareHosted(
  entry: Entry<HttpConfig>,
  corpus: Corpus,
  context: RunContext,
  options: ScanOptions,
): ProductRun {
  const hosted = { entry, study: studyOf(entry, corpus, options), context, options };
  // Both throw on what the user must mend before any call.
  hosted.study.looks();
  clientFor(hosted, new Backlog(hosted.study, options));
  return { id: entry.config.id, measure: () => measure(hosted), close: async () => {} };
}

export function planHosted(
  entry: Entry<HttpConfig>,
  corpus: Corpus,
  options: ScanOptions,
): { missing: number; total: number } {
  const backlog = new Backlog(studyOf(entry, corpus, options), options);
  return { missing: backlog.scans().length, total: backlog.jobs().length };
}
