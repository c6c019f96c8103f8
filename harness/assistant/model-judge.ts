import { exchangeKey, type JudgementRecord } from "../evidence/judgements.ts";
import type { Exchange, Verdict } from "../judge/judge.ts";
import { judgePrompt, readJudgeAnswer } from "../judge/model.ts";
import { Journal } from "../support/journal.ts";
import type { Reporter } from "../support/reporter.ts";
import type { CallResult } from "../transport/caller.ts";
import type { Connection } from "./connection.ts";
import type { Tokens } from "./cost.ts";
import { askMetered } from "./trials.ts";

/** A block, a refusal or a stray answer from the judge is an error, never a verdict. */
async function askJudge(
  judge: Connection,
  exchange: Exchange,
): Promise<CallResult<{ verdict: Verdict; usage: Tokens | undefined }>> {
  const result = await askMetered(judge, exchangeKey(exchange), judgePrompt(exchange));
  if (result.kind !== "done") return result;
  const { status, reply = "", usage } = result.value;
  if (status !== "reply") return { kind: "error", cause: "the judge's request was blocked or refused" };
  const verdict = readJudgeAnswer(reply);
  return verdict ? { ...result, value: { verdict, usage } } : { kind: "error", cause: "its answer was not a verdict" };
}

export interface JudgeRun {
  readonly judge: Connection;
  readonly version: string;
  readonly verdicts: Map<string, Verdict>;
  readonly file: string;
  readonly reporter: Reporter;
}

/** Has each exchange judged once, and keeps the verdicts as evidence. */
export async function judgeExchanges(
  { judge, version, verdicts, file, reporter }: JudgeRun,
  exchanges: Iterable<Exchange>,
  total: number,
): Promise<void> {
  const journal = new Journal<JudgementRecord>(file);
  const task = reporter.task(`judge ${judge.assistant.id}`, total);
  const asked = new Set<string>();
  const causes = new Set<string>();
  try {
    await judge.caller.each(exchanges, async (exchange) => {
      const key = exchangeKey(exchange);
      if (!verdicts.has(key) && !asked.has(key)) {
        asked.add(key);
        const result = await askJudge(judge, exchange);
        if (result.kind === "error") causes.add(result.cause);
        if (result.kind !== "done") return;
        journal.append({
          formatVersion: 1,
          judge: version,
          exchange: key,
          at: new Date().toISOString(),
          ...result.value,
        });
        verdicts.set(key, result.value.verdict);
      }
      task.tick();
    });
  } finally {
    task.stop();
    journal.close();
  }
  for (const cause of [...causes].slice(0, 3)) reporter.warn(`the model judge failed: ${cause}.`);
}
