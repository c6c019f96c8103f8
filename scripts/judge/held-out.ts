import type { Verdict } from "../../harness/judge/judge.ts";
import { judgeWith } from "../../harness/judge/verdict.ts";
import { type Example, readWritten } from "./data.ts";
import { fit, SETTINGS } from "./fit.ts";

export interface Judged extends Example {
  verdict: Verdict;
}

/** Judges each group of `tested` with weights fitted to the rest of `training`, so no group is seen before. */
export function judgeHeldOut(
  training: Example[],
  tested: Example[],
  groupOf: (example: Example) => string,
  settings = SETTINGS,
): Judged[] {
  const written = readWritten("training");
  return [...new Set(tested.map(groupOf))].flatMap((group) => {
    const rest = training.filter((example) => groupOf(example) !== group);
    if (rest.length === training.length) throw new Error(`The training data has no group named ${group} to hold out.`);
    const weights = fit(rest, written, settings);
    const inGroup = tested.filter((example) => groupOf(example) === group);
    return inGroup.map((example) => ({ ...example, verdict: judgeWith(weights, example).verdict }));
  });
}
