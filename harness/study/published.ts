import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { z } from "zod";
import { type DetectionAggregate, detectionAggregateSchema } from "../aggregates/detection.ts";
import { type SideName, studyPaths } from "../aggregates/paths.ts";
import { type RefusalAggregate, refusalAggregateSchema } from "../aggregates/refusal.ts";
import { type Aggregate, formatAggregate, listAggregateFiles, readAggregate } from "../aggregates/store.ts";
import { recomputeRefusal } from "../assistant/recompute.ts";
import { isCalled, measuredAssistants } from "../assistant/run.ts";
import type { Workspace } from "../config/workspace.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { displayPath } from "../support/files.ts";

export function configuredIds(workspace: Workspace, side: SideName): string[] {
  return (side === "refusal" ? measuredAssistants(workspace) : workspace.config.products).map(({ id }) => id);
}

/** One side as an earlier run left it, for a run with --only. An aggregate of another test half is of no use. */
function readCurrent<T extends Aggregate>(
  workspace: Workspace,
  corpus: Corpus,
  side: SideName,
  schema: z.ZodType<T>,
): T[] {
  const paths = studyPaths(workspace.aggregatesDir, corpus.info.id);
  return configuredIds(workspace, side)
    .map((id) => paths.aggregate(side, id))
    .filter((file) => existsSync(file))
    .map((file) => readAggregate(workspace.aggregatesDir, file, schema))
    .filter((aggregate) => aggregate.corpus.testDigest === corpus.info.testDigest);
}

export function publishedRefusal(workspace: Workspace, corpus: Corpus): RefusalAggregate[] {
  return readCurrent(workspace, corpus, "refusal", refusalAggregateSchema);
}

export function publishedDetection(workspace: Workspace, corpus: Corpus): DetectionAggregate[] {
  return readCurrent(workspace, corpus, "detection", detectionAggregateSchema);
}

/** Aggregates that the site will go on showing, though the config no longer names them. */
export function leftoverFiles(workspace: Workspace, corpus: Corpus): string[] {
  return (["refusal", "detection"] as const).flatMap((side) =>
    listAggregateFiles(workspace.aggregatesDir, corpus.info.id, side)
      .filter((file) => !configuredIds(workspace, side).includes(basename(file, ".json")))
      .map(displayPath),
  );
}

/** For a gate with --only detection: whether the assistants have every result, for the config as it now stands. */
export function isRefusalFinished(
  workspace: Workspace,
  corpus: Corpus,
  aggregates: readonly RefusalAggregate[],
): boolean {
  return measuredAssistants(workspace).every((assistant) => {
    const stored = aggregates.find((aggregate) => aggregate.assistant.id === assistant.id);
    if (!stored || stored.families.some(({ basis }) => basis?.missing || (basis?.error && isCalled(assistant))))
      return false;
    return formatAggregate(stored) === formatAggregate(recomputeRefusal(workspace, corpus, stored));
  });
}
