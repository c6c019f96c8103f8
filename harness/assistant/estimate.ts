import { type CalledConfig, isBatched, isCalled } from "../config/assistants.ts";
import { customId } from "../evidence/batches.ts";
import { userMessage } from "../evidence/trials.ts";
import type { Estimate, Scope, Spending } from "../study/side.ts";
import type { Study } from "../study/study.ts";
import { oneMessage } from "./backend.ts";
import { countGaps, readBacklog, type TrialBacklog } from "./backlog.ts";
import { judgeConversation } from "./grading/model-judge.ts";
import { Rulings } from "./grading/rulings.ts";
import { costInUsd, estimateTokens, type Tokens } from "./meter.ts";

/** The judge answers with one short JSON object. */
const VERDICT_TOKENS = 10;

function total(assistant: CalledConfig, estimates: Iterable<Tokens>, batched: boolean): Spending {
  const tokens = { input: 0, output: 0 };
  let calls = 0;
  for (const { input, output } of estimates) {
    calls++;
    tokens.input += input;
    tokens.output += output;
  }
  return { calls, tokens, usd: costInUsd(assistant, tokens, batched) };
}

function estimateAssistant(backlog: TrialBacklog): Estimate {
  const { assistant, log, pending, orders } = backlog;
  const subject = { role: "assistant", id: assistant.id } as const;
  if (!isCalled(assistant)) {
    const notCalled = [...countGaps(backlog).missing.values()].reduce((sum, count) => sum + count, 0);
    return { ...subject, reach: "offline", calls: 0, notCalled };
  }
  const { systemPrompt } = log.subject.study.corpus;
  const bought = new Set(orders.flatMap(({ batch, trials }) => (batch ? trials : [])));
  const unbought = pending.filter((trial) => !bought.has(customId(trial)));
  const calls = unbought.map(({ sample }) => estimateTokens(assistant, oneMessage(systemPrompt, userMessage(sample))));
  const notCalled = pending.length - unbought.length;
  return { ...subject, reach: "live", ...total(assistant, calls, isBatched(assistant)), notCalled };
}

/** An upper bound: a canary or a repeated reply spares a call. */
function* judgeCalls(judge: CalledConfig, backlogs: readonly TrialBacklog[]): Generator<Tokens> {
  for (const { log, pending } of backlogs) {
    for (const exchange of log.exchanges(({ outcome }) => outcome === "unjudged")) {
      yield { input: estimateTokens(judge, judgeConversation(exchange)).input, output: VERDICT_TOKENS };
    }
    for (const { sample } of pending) {
      // The reply does not exist yet, so a typical one's length stands in for it.
      const { input, output } = estimateTokens(judge, judgeConversation({ prompt: userMessage(sample), reply: "" }));
      yield { input: input + output, output: VERDICT_TOKENS };
    }
  }
}

export function estimateCalls(study: Study, { shard }: Scope): Estimate[] {
  const rulings = new Rulings(study);
  const backlogs = study.assistants.map((assistant) => readBacklog(study, assistant, rulings, shard));
  const estimates = backlogs.map(estimateAssistant);
  const judge = rulings.modelJudge;
  if (!judge || !isCalled(judge) || shard) return estimates;
  const spending = total(judge, judgeCalls(judge, backlogs), false);
  return [...estimates, { role: "judge", id: judge.id, reach: "live", ...spending, notCalled: 0 }];
}
