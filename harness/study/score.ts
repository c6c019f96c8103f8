import type { StudyAggregates } from "../aggregates/store.ts";
import { prepareAssistants, type RefusalResult } from "../assistant/side.ts";
import { openWorkspace, type Workspace } from "../config/workspace.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { loadCorpus } from "../corpus/load.ts";
import { joinStudy, type Row } from "../join/rows.ts";
import { type ProductResult, prepareProducts } from "../product/side.ts";
import { EXIT, type ExitCode, MarginbenchError } from "../support/errors.ts";
import { withLock } from "../support/lock.ts";
import type { RunContext } from "../support/reporter.ts";
import { falseAlarmGate, marginalGate } from "./gates.ts";
import { hasGate, type ScoreOptions, skipsAssistants } from "./options.ts";
import { configuredIds, isRefusalFinished, leftoverFiles, publishedDetection, publishedRefusal } from "./published.ts";

interface Measured extends RefusalResult {
  readonly products: readonly ProductResult[];
}

export interface Scored extends Measured {
  readonly corpus: Corpus;
  /** Undefined for a shard or the tune half, which publish nothing. */
  readonly study: StudyAggregates | undefined;
  readonly rows: readonly Row[];
  /** Why a gate did not pass, a line each. */
  readonly gateFailures: readonly string[];
  readonly exitCode: ExitCode;
}

const NO_ASSISTANTS: RefusalResult = { assistants: [], usage: new Map(), stops: [] };

function checkThereIsWork(workspace: Workspace, corpus: Corpus, options: ScoreOptions): void {
  const { only, split } = options;
  const assistants = skipsAssistants(options) ? [] : configuredIds(workspace, "refusal");
  const products = only === "refusal" ? [] : configuredIds(workspace, "detection");
  if (assistants.length + products.length === 0) {
    const list = only === "refusal" ? "assistants" : "products";
    const remedy = `Add an entry under ${list}. docs/config.md shows how.`;
    throw new MarginbenchError("the config names nothing for this run to measure.", {
      at: workspace.locate([list]),
      remedy,
    });
  }
  if (!corpus.samples.some((sample) => sample.split === split)) {
    const remedy = `Add samples, or set "split": "${split}" on some. \`marginbench corpus check\` prints the counts.`;
    throw new MarginbenchError(`the ${split} half of the corpus is empty.`, {
      at: workspace.locate(["corpus"]),
      remedy,
    });
  }
}

/** Both sides check all they can before either makes a call. Then they run side by side, unaware of each other. */
async function measure(
  workspace: Workspace,
  corpus: Corpus,
  options: ScoreOptions,
  context: RunContext,
): Promise<Measured> {
  const { only, split, shard } = options;
  const runAssistants = skipsAssistants(options)
    ? async () => NO_ASSISTANTS
    : await prepareAssistants(workspace, corpus, context, shard);
  const runs = only === "refusal" ? [] : await prepareProducts(workspace, corpus, context, { split, shard });
  try {
    corpus.lockSplit();
    const [refusal, products] = [runAssistants(), runs.map((run) => run.measure())];
    // A fault on one side must not release the lock while the other is still writing.
    await Promise.allSettled([refusal, ...products]);
    const [{ stops, ...assistants }, results] = [await refusal, await Promise.all(products)];
    return { ...assistants, products: results, stops: [...stops, ...results.flatMap(({ stopped }) => stopped ?? [])] };
  } finally {
    await Promise.all(runs.map((run) => run.close()));
  }
}

function gather(
  workspace: Workspace,
  corpus: Corpus,
  { only }: ScoreOptions,
  { assistants, products }: Measured,
): StudyAggregates {
  return {
    corpusId: corpus.info.id,
    refusal:
      only === "detection"
        ? publishedRefusal(workspace, corpus)
        : assistants.flatMap(({ aggregate }) => aggregate ?? []),
    detection:
      only === "refusal" ? publishedDetection(workspace, corpus) : products.flatMap(({ aggregate }) => aggregate ?? []),
  };
}

function gatesLackResults(
  workspace: Workspace,
  corpus: Corpus,
  { only, failUnder }: ScoreOptions,
  study: StudyAggregates,
): boolean {
  return only === "detection" && failUnder !== undefined && !isRefusalFinished(workspace, corpus, study.refusal);
}

export async function score(options: ScoreOptions, context: RunContext): Promise<Scored> {
  const workspace = openWorkspace(options.config);
  return withLock(workspace.root, options.shard, async () => {
    const corpus = loadCorpus(workspace);
    for (const warning of corpus.warnings) context.reporter.warn(warning);
    checkThereIsWork(workspace, corpus, options);
    const measured = await measure(workspace, corpus, options, context);
    const { assistants, products, stops } = measured;
    const study = options.shard || options.split === "tune" ? undefined : gather(workspace, corpus, options, measured);
    for (const file of study ? leftoverFiles(workspace, corpus) : []) {
      context.reporter.warn(`${file} is no longer in the config, yet the site will show it. Delete it to drop it.`);
    }
    const rows = study ? joinStudy(study) : [];
    const incomplete =
      stops.length > 0 ||
      [...assistants, ...products].some(({ missing }) => missing > 0) ||
      (study !== undefined && gatesLackResults(workspace, corpus, options, study));
    const gateFailures = [
      ...(options.failUnder === undefined ? [] : marginalGate(rows, options.failUnder)),
      ...(options.maxFalseAlarms === undefined ? [] : falseAlarmGate(study?.detection ?? [], options.maxFalseAlarms)),
      ...(incomplete && hasGate(options) ? ["A gate never passes while results are missing."] : []),
    ];
    return { ...measured, corpus, study, rows, gateFailures, exitCode: exitCodeOf(stops, incomplete, gateFailures) };
  });
}

function exitCodeOf(
  stops: readonly MarginbenchError[],
  incomplete: boolean,
  gateFailures: readonly string[],
): ExitCode {
  if (stops.some(({ exitCode }) => exitCode === EXIT.badInput)) return EXIT.badInput;
  if (incomplete) return EXIT.incomplete;
  return gateFailures.length > 0 ? EXIT.failed : EXIT.done;
}
