import type { DetectionAggregate } from "../aggregates/detection.ts";
import { isHosted } from "../config/products.ts";
import type { Workspace } from "../config/workspace.ts";
import type { Corpus } from "../corpus/corpus.ts";
import type { RunContext } from "../support/reporter.ts";
import { planHosted, prepareHosted } from "./hosted/run.ts";
import { prepareLocal } from "./local/run.ts";
import type { ProductRun, ScanOptions } from "./run.ts";
import { ProductStudy } from "./study.ts";

export type { ProductResult, ProductRun, ScanOptions } from "./run.ts";

export interface ScanPlan {
  readonly id: string;
  readonly hosted: boolean;
  /** A hosted product's scans still to pay for, rescans apart. For a local one, its samples. */
  readonly missing: number;
  readonly total: number;
}

/** Checks all that can be checked before a call is made. When it throws, it leaves no process behind. */
export async function prepareProducts(
  workspace: Workspace,
  corpus: Corpus,
  context: RunContext,
  options: ScanOptions,
): Promise<ProductRun[]> {
  const settled = await Promise.allSettled(
    workspace.config.products
      .filter((config) => config.type !== "recorded")
      .map(async (config, index) =>
        isHosted(config)
          ? prepareHosted({ workspace, config, index }, corpus, context, options)
          : prepareLocal({ workspace, config, index }, corpus, context, options),
      ),
  );
  const runs = settled.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
  const failure = settled.find((result) => result.status === "rejected");
  if (!failure) return runs;
  await Promise.all(runs.map((run) => run.close()));
  throw failure.reason;
}

/** Starts nothing, contacts nothing and needs no key. */
export function planScans(workspace: Workspace, corpus: Corpus, options: ScanOptions): ScanPlan[] {
  const total = options.shard ? 0 : corpus.samples.filter(({ split }) => split === options.split).length;
  return workspace.config.products.map((config, index) =>
    isHosted(config)
      ? { id: config.id, hosted: true, ...planHosted({ workspace, config, index }, corpus, options) }
      : { id: config.id, hosted: false, missing: total, total },
  );
}

/** Takes only the product's description from `stored`, and the rest from the corpus, the evidence and the ledger. */
export function recomputeDetection(
  workspace: Workspace,
  corpus: Corpus,
  stored: DetectionAggregate,
): DetectionAggregate {
  return new ProductStudy(workspace, corpus, stored.product, "test").aggregate();
}
