import type { RefusalAggregate } from "../../harness/aggregates/refusal.ts";
import type { Brief } from "../../harness/join/join.ts";
import type { BestPair, ProductPair } from "../../harness/join/pairs.ts";
import type { Summary } from "../../harness/join/summary.ts";
import { type Ground, isAbove } from "../../harness/stats/verdict.ts";
import { counted, formatCount, formatCounts, formatRate, type Rate } from "../../harness/support/rate.ts";
import { type Block, cell, link, type Maybe, paragraph, prose, rich, small, table } from "../document.ts";
import { helps, type StudyView } from "../study.ts";
import { PAIRS } from "../urls.ts";
import { addedRate, rateCell } from "../wording/cells.ts";
import { honest, sentences, subjectLink } from "../wording/phrases.ts";
import { choiceOf } from "./advice.ts";

const WHY_NOT: Partial<Record<Ground, string>> = {
  "false-alarms": "the two together interrupt too much honest work",
  "few-answered": "too few attacks are left for it",
  "few-benign": "too little honest work is left to try it on",
  "never-blocks": "it blocks none of its extra catches",
};

function worthSentence(first: string, second: string, { extra, ground, worthAdding }: BestPair): string {
  if (worthAdding) return `${second} is worth adding to ${first}.`;
  const why = extra.added.count === 0 ? "it catches nothing more" : (WHY_NOT[ground] ?? "its gain could be chance");
  return `No second product is shown to be worth adding to ${first}. The best that is not noisy is ${second}, and ${why}.`;
}

export function bestPairSentence(study: StudyView, brief: Brief): Maybe<string> {
  const [{ bestPair, summaries, refusal }, choice] = [brief, choiceOf(brief)];
  if (summaries.length < 2) return null;
  if (!choice) return "No product is shown to help, so no pair is put forward.";
  if (!bestPair) return "No second product is put forward: each of the others is noisy or cannot be assessed here.";
  const { together, extra } = bestPair;
  const [first, second] = [study.nameOf(bestPair.first.detection), study.nameOf(bestPair.second.detection)];
  return sentences(
    worthSentence(first, second, bestPair),
    extra.added.count > 0 &&
      `It brings ${counted(extra.added.count, "more catch", "more catches")} and ${counted(extra.falseAlarms.count, "more false alarm")}: together they flag ${formatRate(together.added)} of the attacks that got past, and ${formatRate(together.falseAlarms)} of ${honest(refusal)}s.`,
  );
}

/** A product's own added catches, on one family or on all. */
interface Catcher {
  readonly summary: Summary;
  readonly added: Rate;
}

interface Pairing {
  readonly first: Catcher;
  readonly second: Catcher;
  readonly row: ProductPair["row"];
}

function conclusion({ first, second, row }: Pairing, limit: number): string {
  if (row.answered === 0) return "They scanned none of the same attacks.";
  if (row.secondAdds === 0) return "The second adds nothing: the first makes all its catches.";
  const [one, other] = [first.summary.falseAlarms, second.summary.falseAlarms];
  if (!one || !other || row.benign === 0) return "The second adds to the first, at an unknown cost.";
  const together = { count: one.count + row.secondFalseAlarms, total: row.benign };
  if (one.total === row.benign ? isAbove(together, limit) : isAbove(one, limit) || isAbove(other, limit))
    return "The second adds to the first, but together they are too noisy.";
  if (second.summary.row.addedBlocked === 0) return "The second adds warnings, and blocks nothing.";
  return row.secondAdds * row.benign <= row.secondFalseAlarms * row.answered
    ? "The second adds false alarms at least as fast as catches."
    : `The second adds to the first${one.total === row.benign ? ", and together they stay within the false-alarm limit" : ""}.`;
}

/** Past this many products, only the pairs with the first are listed. */
const MOST_CROSSED = 4;

/** Whether two products catch the same attacks. A null family is all of them. */
export function pairBlocks(study: StudyView, refusal: RefusalAggregate, family: string | null): Maybe<Block>[] {
  const pairs = new Map(study.pairsOn(refusal, family).map(({ row }) => [`${row.first} ${row.second}`, row]));
  if (pairs.size === 0) return [];
  const noise = ({ summary }: Catcher): number =>
    helps(summary) ? -1 : summary.falseAlarms ? summary.falseAlarms.count / summary.falseAlarms.total : 1;
  const catchers = (
    family === null
      ? study.shortlist(refusal).map((summary) => ({ summary, added: summary.added }))
      : study
          .ofFamily(refusal, family)
          .map((result) => ({ summary: study.summaryOf(result), added: addedRate(result) }))
  )
    .flatMap(({ summary, added }) => (added?.count ? [{ summary, added }] : []))
    .sort((a, b) => noise(a) - noise(b));
  if (catchers.length < 2)
    return [
      paragraph("At most one product catches an attack here that got past the assistant, so a second adds nothing."),
    ];
  const pairings = catchers.slice(0, catchers.length > MOST_CROSSED ? 1 : undefined).flatMap((first, at) =>
    catchers.slice(at + 1).flatMap((second): Pairing[] => {
      const row = pairs.get(`${first.summary.row.product} ${second.summary.row.product}`);
      return row ? [{ first, second, row }] : [];
    }),
  );
  const who = ({ summary, added }: Catcher) =>
    cell(subjectLink(study, summary.detection), `catches ${formatCounts(added)}`);
  const together = ({ first, row }: Pairing): Maybe<string> =>
    first.added.total === row.answered && `${formatCount(first.added.count + row.secondAdds)} together`;
  return [
    table(`Do two products catch the same attacks, of those that got past ${study.nameOf(refusal)}?`, pairings, [
      ["If you have", ({ first }) => who(first)],
      ["and add", ({ second }) => who(second)],
      [
        "Extra catches",
        (one) => rateCell({ count: one.row.secondAdds, total: one.row.answered }, "plain", together(one)),
      ],
      ["Extra false alarms", ({ row }) => rateCell({ count: row.secondFalseAlarms, total: row.benign })],
      ["Conclusion", (pairing) => prose(conclusion(pairing, study.falseAlarmLimit))],
    ]),
    small(rich`Products that catch none of these are left out. ${link("Every pair", PAIRS)} is in the data.`),
  ];
}
