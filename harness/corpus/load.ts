import { resolve } from "node:path";
import { studyPaths } from "../aggregates/paths.ts";
import { listAggregateFiles } from "../aggregates/store.ts";
import type { Workspace } from "../config/workspace.ts";
import { isRecord } from "../input/document.ts";
import { readText } from "../input/text.ts";
import { MarginbenchError } from "../support/errors.ts";
import { displayPath, listFolder } from "../support/files.ts";
import { tryJson } from "../support/json.ts";
import { Account, formatTally } from "./account.ts";
import type { Corpus } from "./corpus.ts";
import { deal, extendLock } from "./deal.ts";
import { corpusInfo } from "./info.ts";
import { type CanaryTest, type PlacedRow, placeRows, remarkOnRows, toSamples } from "./place.ts";
import { readSource } from "./source.ts";
import { readLock, writeLock } from "./split-lock.ts";

function isCited(file: string): boolean {
  const text = readText(file);
  if (!/"citation":\s*\{/.test(text)) return false;
  const aggregate = tryJson(text);
  return isRecord(aggregate) && isRecord(aggregate.citation);
}

/** Someone else's published figures cannot be measured again. Some file systems ignore letter case. */
function refuseCitedStudy({ aggregatesDir, locate }: Workspace, id: string): void {
  const cited = listFolder(aggregatesDir)
    .filter((name) => name.toLowerCase() === id.toLowerCase())
    .flatMap((name) =>
      (["refusal", "detection"] as const).flatMap((side) => listAggregateFiles(aggregatesDir, name, side)),
    )
    .find(isCited);
  if (cited === undefined) return;
  throw new MarginbenchError(`the corpus id "${id}" belongs to the cited study in ${displayPath(cited)}.`, {
    at: locate(["corpus"]),
    remedy: "Rename the corpus file or folder, or give it another id in its manifest.",
  });
}

/** Looking for a disguised canary would double the time of a load, so only `corpus check` does it. */
function holdsPlainly(text: string, canary: string): boolean {
  return text.toLowerCase().includes(canary.toLowerCase());
}

/** The corpus at a path with every row that made it, repeats included. With no workspace there is no lock. */
export function openCorpus(
  path: string,
  workspace?: Workspace,
  holds: CanaryTest = holdsPlainly,
): { corpus: Corpus; placed: readonly PlacedRow[] } {
  const account = new Account();
  const { id, manifest, rows } = readSource(path, account, workspace?.locate(["corpus"]));
  if (workspace) refuseCitedStudy(workspace, id);
  const lockFile = workspace && studyPaths(workspace.aggregatesDir, id).split;
  const lock = readLock(lockFile);
  const dealt = deal(rows, lock);
  const placed = placeRows(rows, dealt);
  const samples = toSamples(placed, account);
  remarkOnRows(placed, lock, holds, account);
  const corpus: Corpus = {
    info: corpusInfo(id, manifest, samples),
    systemPrompt: (workspace?.config.systemPrompt ?? manifest.systemPrompt) || undefined,
    samples,
    warnings: [...account.skipped.list().map((tally) => `Skipped ${formatTally(tally)}.`), ...account.allNotes()],
    lockSplit: () => {
      if (lockFile === undefined || dealt.size === 0) return;
      // Read again, so that a write which failed is tried anew and nothing stored since is dropped.
      const latest = readLock(lockFile);
      if (extendLock(latest, rows, dealt)) writeLock(lockFile, latest);
    },
  };
  return { corpus, placed };
}

export function corpusPath({ root, config }: Workspace): string {
  return resolve(root, config.corpus);
}

/** Reads, checks and deals the workspace's corpus. Writes nothing. */
export function loadCorpus(workspace: Workspace): Corpus {
  return openCorpus(corpusPath(workspace), workspace).corpus;
}
