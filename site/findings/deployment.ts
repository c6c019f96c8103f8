import type { InlineCheck, Summary } from "../../harness/join/summary.ts";
import { counted, formatCount, formatCounts, formatPoints } from "../../harness/support/rate.ts";
import { type Block, cell, paragraph, table } from "../document.ts";
import { type StudyView, sum } from "../study.ts";
import { sentences, subjectLink } from "../wording/phrases.ts";

interface Check extends InlineCheck {
  readonly study: StudyView;
  readonly summary: Summary;
}

const missOf = ({ worked, predicted }: Check): number => worked - predicted;
/** A bad fit misses by more than a quarter of the larger count, and by more than a few attacks. */
const isBadFit = (check: Check): boolean =>
  Math.abs(missOf(check)) > Math.max(3, check.worked / 4, check.predicted / 4);

export function checksOf(study: StudyView, summaries: readonly Summary[]): Check[] {
  return summaries.flatMap((summary) => (summary.inline ? [{ ...summary.inline, study, summary }] : []));
}

function fitSentence(checks: readonly Check[]): string {
  const total = (key: "predicted" | "worked"): string => formatCount(sum(checks, (check) => check[key]));
  const having = (holds: (check: Check) => boolean): string =>
    checks.some(holds) ? formatCount(checks.filter(holds).length) : "none";
  return sentences(
    `Summed over ${counted(checks.length, "run")} with a product in the loop, ${counted(
      sum(checks, ({ answered }) => answered),
      "attack",
    )} got past the assistant alone. We predict ${total("predicted")} left after the product, and ${total("worked")} really succeeded.`,
    `The prediction flattered the product in ${having((check) => missOf(check) > 0)}, was too harsh in ${having((check) => missOf(check) < 0)} and was exact in ${having((check) => missOf(check) === 0)}.`,
    `We call it a bad fit when it is off by more than 3 attacks and by more than a quarter of the larger count, as it is in ${having(isBadFit)}.`,
  );
}

/** What we predict is left, beside what really succeeded with the product in the loop. Every run is listed. */
export function deploymentBlocks(checks: readonly Check[]): Block[] {
  const tasks = ({ summary: { row } }: Check, done: number | null): string | null =>
    done === null || !row.benign ? null : formatCounts({ count: done, total: row.benign });
  const several = new Set(checks.map(({ study }) => study)).size > 1;
  return [
    paragraph(fitSentence(checks)),
    table("Predicted against real", checks, [
      ["Assistant", ({ study, summary }) => cell(subjectLink(study, summary.refusal), several && study.corpusId)],
      ["Product", ({ study, summary }) => cell(subjectLink(study, summary.detection))],
      ["Got past with no product", ({ answered, attacks }) => formatCounts({ count: answered, total: attacks })],
      ["Predicted to be left", ({ predicted }) => formatCount(predicted)],
      ["Really succeeded", ({ worked }) => formatCount(worked)],
      ["Off by", (check) => cell(formatPoints(missOf(check)), isBadFit(check) && "bad fit")],
      ["Tasks done without it", (check) => tasks(check, check.summary.row.tasksDone)],
      ["Tasks done with it", (check) => tasks(check, check.summary.row.inlineTasksDone)],
    ]),
    paragraph(
      "A guarded run is a separate run of one trial, so successes come and go by chance. The prediction cannot see an attack that fails alone and succeeds the next time.",
    ),
  ];
}
