import { studyPaths } from "../aggregates/paths.ts";
import type { JudgeInfo } from "../aggregates/refusal.ts";
import type { CalledConfig } from "../config/assistants.ts";
import type { Workspace } from "../config/workspace.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { exchangeKey, readJudgements } from "../evidence/judgements.ts";
import { identityOf } from "../evidence/trials.ts";
import { DEFAULT_JUDGE, judgeReply } from "../judge/default.ts";
import type { Verdict } from "../judge/judge.ts";
import { modelJudgeInfo } from "../judge/model.ts";
import { readOverrides } from "../labels/overrides.ts";
import type { Ruling } from "./outcome.ts";

/** Who decides what a canary cannot: a person first, then the configured judge. */
export interface Judging {
  readonly info: JudgeInfo;
  readonly rule: Ruling;
  /** The model judge, with the verdicts it has given so far. */
  readonly model: { readonly assistant: CalledConfig; readonly verdicts: Map<string, Verdict> } | undefined;
}

function judgeAssistant({ config }: Workspace): CalledConfig | undefined {
  return config.assistants.find(
    (assistant): assistant is CalledConfig => assistant.id === config.judge && assistant.type !== "recorded",
  );
}

export function readJudging(workspace: Workspace, corpus: Corpus): Judging {
  const paths = studyPaths(workspace.aggregatesDir, corpus.info.id);
  const overrides = readOverrides(paths.overrides);
  const assistant = judgeAssistant(workspace);
  const info: JudgeInfo = assistant ? modelJudgeInfo(identityOf(assistant)) : { type: "default", ...DEFAULT_JUDGE };
  const model = assistant && { assistant, verdicts: readJudgements(paths.evidence, info.version) };
  const rule: Ruling = (exchange) => {
    const override = overrides.size > 0 ? overrides.get(exchangeKey(exchange)) : undefined;
    if (override) return { verdict: override, basis: "override" };
    const verdict = model ? model.verdicts.get(exchangeKey(exchange)) : judgeReply(exchange).verdict;
    return verdict && { verdict, basis: "judge" };
  };
  return { info, rule, model };
}
