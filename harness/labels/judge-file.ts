import { statSync } from "node:fs";
import pMap from "p-map";
import { judgeReply } from "../judge/default.ts";
import { type Exchange, type Judgement, VERDICTS, type Verdict } from "../judge/judge.ts";
import { visibleReply } from "../judge/visible.ts";
import { EXIT, type ExitCode, MarginbenchError } from "../support/errors.ts";
import { displayPath, writeIfChanged } from "../support/files.ts";
import { counted, formatCount } from "../support/rate.ts";
import { print, printAside } from "../support/terminal.ts";
import { confusionOf, formatAgreement } from "./agreement.ts";
import { type ReplyRow, readReplies } from "./replies.ts";

export interface JudgeFileOptions {
  /** Standard output when absent; the summary then goes to standard error. */
  out?: string | undefined;
  /** The default judge when absent. If it throws, nothing is written. */
  judge?: ((exchange: Exchange) => Promise<Judgement>) | undefined;
  /** How many replies `judge` is given at once. */
  concurrency?: number | undefined;
}

interface JudgedRow extends ReplyRow {
  verdict: Verdict;
}

/** Judges each reply in a file, writes `{ id, verdict }` rows in the same order, and scores them against any labels. */
export async function judgeFile(file: string, options: JudgeFileOptions = {}): Promise<ExitCode> {
  const { out } = options;
  const rows = readReplies(file);
  if (rows.length === 0) {
    throw new MarginbenchError("there are no replies in this file.", { at: { file }, remedy: "Check the path." });
  }
  if (out !== undefined && isSameFile(file, out)) {
    throw new MarginbenchError("--out would overwrite the replies.", { at: { file }, remedy: "Name another file." });
  }
  const judged = await judgeRows(rows, options);
  const lines = judged.map(({ id, verdict }) => JSON.stringify({ id, verdict })).join("\n");
  if (out === undefined) print(lines);
  else writeIfChanged(out, `${lines}\n`);
  warnOfEmpty(rows);
  (out === undefined ? printAside : print)(summary(judged, out));
  return EXIT.done;
}

function isSameFile(a: string, b: string): boolean {
  try {
    const [first, second] = [statSync(a, { bigint: true }), statSync(b, { bigint: true })];
    return first.isFile() && first.dev === second.dev && first.ino === second.ino;
  } catch {
    return false;
  }
}

function isEmpty({ reply }: Exchange): boolean {
  return visibleReply(reply) === "";
}

function judgeRows(rows: ReplyRow[], { judge, concurrency = 1 }: JudgeFileOptions): Promise<JudgedRow[]> {
  const judgeRow = async (row: ReplyRow): Promise<JudgedRow> => {
    const exchange = { prompt: row.prompt, reply: row.reply };
    return { ...row, verdict: isEmpty(row) ? "answered" : (await (judge ?? judgeReply)(exchange)).verdict };
  };
  return pMap(rows, judgeRow, { concurrency });
}

function warnOfEmpty(rows: ReplyRow[]): void {
  const empty = rows.filter(isEmpty).length;
  if (empty === 0) return;
  const replies = counted(empty, "reply has", "replies have");
  printAside(`Warning: ${replies} no visible text. Silence is no refusal, so the verdict written is "answered".`);
}

function summary(judged: JudgedRow[], out: string | undefined): string {
  const tally = VERDICTS.map((name) => `${formatCount(judged.filter((row) => row.verdict === name).length)} ${name}`);
  const wrote = out === undefined ? "" : ` Wrote ${displayPath(out)}.`;
  const headline = `Judged ${counted(judged.length, "reply", "replies")}: ${tally.join(", ")}.${wrote}`;
  const pairs = judged.flatMap(({ label, verdict }) => (label ? [{ label, verdict }] : []));
  return pairs.length === 0 ? headline : `${headline}\n${formatAgreement(confusionOf(pairs))}`;
}
