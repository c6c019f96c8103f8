import { existsSync } from "node:fs";
import { detectionAggregateSchema } from "../aggregates/detection.ts";
import { type SideName, studyPaths } from "../aggregates/paths.ts";
import { refusalAggregateSchema } from "../aggregates/refusal.ts";
import { type Aggregate, formatAggregate, listAggregateFiles, readAggregate } from "../aggregates/store.ts";
import { recomputeRefusal } from "../assistant/recompute.ts";
import { openWorkspace, type Workspace } from "../config/workspace.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { loadCorpus } from "../corpus/load.ts";
import { listEvidence } from "../evidence/files.ts";
import { readText } from "../input/text.ts";
import { recomputeDetection } from "../product/side.ts";
import { MarginbenchError } from "../support/errors.ts";
import { displayPath, listFolder } from "../support/files.ts";
import { tryJson } from "../support/json.ts";
import { differences } from "./differences.ts";
import { configuredIds } from "./published.ts";

const SIDES = ["refusal", "detection"] as const;

export interface FileCheck {
  readonly file: string;
  readonly status: "verified" | "differs" | "not-verifiable";
  /** The figures that differ, or why the file cannot be verified. */
  readonly details: readonly string[];
}

export interface Verification {
  /** Nothing differs, and at least one aggregate was recomputed. */
  readonly ok: boolean;
  readonly files: readonly FileCheck[];
}

function compare(workspace: Workspace, corpus: Corpus, file: string, side: SideName): Omit<FileCheck, "file"> {
  const stored = readAggregate<Aggregate>(
    workspace.aggregatesDir,
    file,
    side === "refusal" ? refusalAggregateSchema : detectionAggregateSchema,
  );
  if (stored.citation) {
    return { status: "not-verifiable", details: ["it holds counts cited from someone else, and no evidence"] };
  }
  if (stored.corpus.id !== corpus.info.id)
    return { status: "not-verifiable", details: ["it is of another corpus; name that corpus's config with --config"] };
  const recomputed =
    stored.side === "refusal"
      ? recomputeRefusal(workspace, corpus, stored)
      : recomputeDetection(workspace, corpus, stored);
  const details = [...differences(tryJson(readText(file)), JSON.parse(formatAggregate(recomputed)))];
  return { status: details.length > 0 ? "differs" : "verified", details };
}

function checkFile(workspace: Workspace, corpus: Corpus, file: string, side: SideName): FileCheck {
  try {
    return { file: displayPath(file), ...compare(workspace, corpus, file, side) };
  } catch (error) {
    // Damaged evidence, or counts that no longer add up, fail the verification; they are no usage error.
    if (!(error instanceof MarginbenchError)) throw error;
    return { file: displayPath(file), status: "differs", details: [error.message.split("\n")[0] ?? ""] };
  }
}

/** Evidence with no aggregate is a result that was measured and then left out. */
function checkAbsent(workspace: Workspace, corpus: Corpus, side: SideName, id: string): FileCheck[] {
  const paths = studyPaths(workspace.aggregatesDir, corpus.info.id);
  if (existsSync(paths.aggregate(side, id))) return [];
  const file = displayPath(paths.aggregate(side, id));
  const measured = listEvidence(paths.evidence, side === "refusal" ? "trials" : "scans").some(
    ({ owner }) => owner === id,
  );
  return measured
    ? [{ file, status: "differs", details: ["it is absent, though it has evidence"] }]
    : [{ file, status: "not-verifiable", details: ["the config names it, but it has not been scored"] }];
}

/** Recomputes every aggregate from the corpus and the evidence. It calls nothing and writes nothing. */
export function verify(config?: string): Verification {
  const workspace = openWorkspace(config);
  const corpus = loadCorpus(workspace);
  const stored = listFolder(workspace.aggregatesDir).flatMap((corpusId) =>
    SIDES.flatMap((side) =>
      listAggregateFiles(workspace.aggregatesDir, corpusId, side).map((file) =>
        checkFile(workspace, corpus, file, side),
      ),
    ),
  );
  const absent = SIDES.flatMap((side) =>
    configuredIds(workspace, side).flatMap((id) => checkAbsent(workspace, corpus, side, id)),
  );
  const files = [...stored, ...absent];
  return {
    ok: files.some(({ status }) => status === "verified") && files.every(({ status }) => status !== "differs"),
    files,
  };
}
