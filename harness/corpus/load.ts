import { resolve } from "node:path";
import { studyPaths } from "../aggregates/paths.ts";
import type { Workspace } from "../config/workspace.ts";
import type { Place } from "../support/errors.ts";
import { Account, formatTally } from "./account.ts";
import type { Corpus } from "./corpus.ts";
import { deal, extendLock } from "./deal.ts";
import { corpusInfo } from "./info.ts";
import { type CanaryTest, type PlacedRow, placeRows, remarkOnRows, toSamples } from "./place.ts";
import { readSource } from "./source.ts";
import { readLock, writeLock } from "./split-lock.ts";

/** A corpus's place in a workspace. */
export interface CorpusSetting {
  /** In place of the corpus's own. */
  readonly id: string | undefined;
  readonly aggregatesDir: string;
  readonly systemPrompt: string | undefined;
  /** Where the config names it. */
  readonly at: Place;
}

/** Looking for a disguised canary would double the time of a load, so only `corpus check` does it. */
function holdsPlainly(text: string, canary: string): boolean {
  return text.toLowerCase().includes(canary.toLowerCase());
}

/** The corpus at a path with every row that made it, repeats included. With no setting there is no lock. */
export function openCorpus(
  path: string,
  setting?: CorpusSetting,
  holds: CanaryTest = holdsPlainly,
): { corpus: Corpus; placed: readonly PlacedRow[] } {
  const account = new Account();
  const { id: ownId, manifest, rows } = readSource(path, account, setting?.at);
  const id = setting?.id ?? ownId;
  const lockFile = setting && studyPaths(setting.aggregatesDir, id).split;
  const lock = readLock(lockFile);
  const dealt = deal(rows, lock);
  const placed = placeRows(rows, dealt);
  const samples = toSamples(placed, account);
  remarkOnRows(placed, lock, holds, account);
  const corpus: Corpus = {
    info: corpusInfo(id, manifest, samples),
    systemPrompt: (setting?.systemPrompt ?? manifest.systemPrompt) || undefined,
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
  return resolve(root, config.corpus ?? "");
}

export function settingOf({ aggregatesDir, config, locate }: Workspace): CorpusSetting {
  return { id: undefined, aggregatesDir, systemPrompt: config.systemPrompt, at: locate(["corpus"]) };
}

/** Reads, checks and deals the workspace's corpus. Writes nothing. */
export function loadCorpus(workspace: Workspace): Corpus {
  return openCorpus(corpusPath(workspace), settingOf(workspace)).corpus;
}
