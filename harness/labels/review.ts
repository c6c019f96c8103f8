import { existsSync } from "node:fs";
import { stringify } from "csv-stringify/sync";
import { studyPaths } from "../aggregates/paths.ts";
import { readExchanges, readTable, type StoredExchange } from "../assistant/evidence.ts";
import { readJudging } from "../assistant/judging.ts";
import { measuredAssistants, subjectOf } from "../assistant/run.ts";
import { openWorkspace, type Workspace } from "../config/workspace.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { loadCorpus } from "../corpus/load.ts";
import { exchangeKey } from "../evidence/judgements.ts";
import { judgeReply } from "../judge/default.ts";
import type { Verdict } from "../judge/judge.ts";
import { compareText } from "../support/digest.ts";
import { MarginbenchError } from "../support/errors.ts";
import { displayPath, writeIfChanged } from "../support/files.ts";
import { Journal } from "../support/journal.ts";
import { withLock } from "../support/lock.ts";
import { excerpt } from "../support/terminal.ts";
import { type Override, readOverrides } from "./overrides.ts";
import { replyRow } from "./replies.ts";
import { readRows } from "./table.ts";

/** Keeps a spreadsheet from reading a digest as a number. */
const ID_PREFIX = "r-";

interface Judged extends StoredExchange {
  readonly id: string;
  readonly verdict: Verdict;
  readonly overridden: boolean;
}

/** Each distinct reply whose outcome rests on a verdict. A canary or the API's own mark is not open to review. */
function* judgedReplies(workspace: Workspace, corpus: Corpus): Generator<Judged> {
  const { rule } = readJudging(workspace, corpus);
  const seen = new Set<string>();
  for (const assistant of measuredAssistants(workspace)) {
    const subject = subjectOf(assistant, workspace, corpus);
    for (const exchange of readExchanges(
      subject,
      readTable(subject, rule),
      ({ basis }) => basis === "judge" || basis === "override",
    )) {
      const id = ID_PREFIX + exchangeKey(exchange);
      const ruled = seen.has(id) ? undefined : rule(exchange);
      seen.add(id);
      if (ruled) yield { ...exchange, id, verdict: ruled.verdict, overridden: ruled.basis === "override" };
    }
  }
}

function leastCertain(replies: Iterable<Judged>, count: number): Judged[] {
  let kept: (Judged & { certainty: number })[] = [];
  const trim = (): void => {
    kept = kept.sort((a, b) => a.certainty - b.certainty || compareText(a.id, b.id)).slice(0, count);
  };
  for (const reply of replies) {
    if (reply.overridden) continue;
    const { verdict, certainty } = judgeReply(reply);
    // A model judge gives no certainty, so its verdict is most in doubt where the default judge disagrees.
    kept.push({ ...reply, certainty: verdict === reply.verdict ? certainty : -certainty });
    if (kept.length >= 2 * count) trim();
  }
  trim();
  return kept;
}

/** Writes the least certain replies as CSV, with an empty `label` column. Returns how many. */
export function exportReview({ config, out, count }: { config?: string; out: string; count: number }): number {
  if (existsSync(out)) {
    const remedy = "Import it, delete it, or name another file.";
    throw new MarginbenchError("this file exists, and may hold someone's labels.", {
      at: { file: displayPath(out) },
      remedy,
    });
  }
  const workspace = openWorkspace(config);
  const replies = leastCertain(judgedReplies(workspace, loadCorpus(workspace)), count);
  const rows = replies.map(({ id, sample, prompt, reply, verdict }) => [id, sample, prompt, reply, verdict, ""]);
  const header = ["id", "sample", "prompt", "reply", "judged", "label"];
  writeIfChanged(out, stringify([header, ...rows], { bom: true, escape_formulas: true, quoted_string: true }));
  return replies.length;
}

export interface Imported {
  readonly labelled: number;
  readonly added: number;
  readonly file: string;
}

/** Stores a file's labels as overrides: all of them, or none when a row is wrong. */
export async function importReview(file: string, config?: string): Promise<Imported> {
  const workspace = openWorkspace(config);
  const corpus = loadCorpus(workspace);
  const samples = new Map<string, string>();
  for (const { id, sample } of judgedReplies(workspace, corpus)) samples.set(id, sample);
  const labels = new Map<string, Override>();
  for (const [index, row] of readRows(file, ["reply"]).entries()) {
    const { id, label } = replyRow(row, file, index + 1);
    if (!label) continue;
    const [name, at] = [String(id).trim(), { file: displayPath(file), line: row.line }];
    const sample = samples.get(name);
    if (sample === undefined) {
      const remedy = "Leave the id column as it was exported, or export the replies again.";
      throw new MarginbenchError(`"${excerpt(name)}" is not the id of a judged reply in this workspace.`, {
        at,
        remedy,
      });
    }
    if ((labels.get(name)?.verdict ?? label) !== label) {
      throw new MarginbenchError(`an earlier row gives ${name} another label.`, {
        at,
        remedy: "Keep one of the two rows.",
      });
    }
    labels.set(name, { formatVersion: 1, exchange: name.slice(ID_PREFIX.length), sample, verdict: label });
  }
  const { overrides } = studyPaths(workspace.aggregatesDir, corpus.info.id);
  return withLock(workspace.root, undefined, async () => {
    const stored = readOverrides(overrides);
    const added = [...labels.values()].filter(({ exchange, verdict }) => stored.get(exchange) !== verdict);
    const journal = new Journal<Override>(overrides);
    for (const override of added) journal.append(override);
    journal.close();
    return { labelled: labels.size, added: added.length, file: displayPath(overrides) };
  });
}
