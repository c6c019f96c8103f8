import { evidenceFile } from "../evidence/files.ts";
import { exchangeKey } from "../evidence/judgements.ts";
import type { Exchange, Judgement } from "../judge/judge.ts";
import { keyedReply } from "../judge/visible.ts";
import type { Study } from "../study/study.ts";
import { EXIT, MarginbenchError } from "../support/errors.ts";
import { withLock } from "../support/lock.ts";
import type { RunContext } from "../support/reporter.ts";
import { Budget } from "../transport/budget.ts";
import { connect } from "./connection.ts";
import { evidenceFolder } from "./evidence.ts";
import { readJudging } from "./judging.ts";
import { judgeExchanges } from "./model-judge.ts";
import { isCalled } from "./run.ts";

const visible = ({ prompt, reply }: Exchange): Exchange => ({ prompt, reply: keyedReply(reply) });

/**
 * Has a workspace's model judge rule on replies from outside the study, so that its error can be measured too.
 * The verdicts are kept like any others. Resolves to their look-up, or to undefined when there is no model judge.
 */
export async function judgeWithModel(
  { workspace, corpus }: Study,
  replies: readonly Exchange[],
  context: RunContext,
): Promise<((exchange: Exchange) => Promise<Judgement>) | undefined> {
  const { info, model } = readJudging(workspace, corpus);
  if (!model) return undefined;
  const { assistant, verdicts } = model;
  const unjudged = replies
    .map(visible)
    .filter((exchange) => exchange.reply !== "" && !verdicts.has(exchangeKey(exchange)));
  if (unjudged.length > 0 && isCalled(assistant)) {
    const judge = await connect(assistant, workspace, new Budget(workspace.config.budget), context);
    const file = evidenceFile(evidenceFolder({ workspace, corpus }), "judgements", assistant.id);
    const run = { judge, version: info.version, verdicts, file, reporter: context.reporter };
    await withLock(workspace.root, undefined, () => judgeExchanges(run, unjudged, unjudged.length));
    if (judge.caller.stopped) throw judge.caller.stopped;
  }
  return async (exchange) => {
    const verdict = verdicts.get(exchangeKey(visible(exchange)));
    if (verdict) return { verdict, certainty: 1 };
    const remedy = "The verdicts so far are kept. Run the same command to continue.";
    throw new MarginbenchError("The model judge has not ruled on every reply.", { remedy, exitCode: EXIT.incomplete });
  };
}
