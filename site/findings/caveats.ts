import type { DetectionAggregate } from "../../harness/aggregates/detection.ts";
import type { RefusalAggregate } from "../../harness/aggregates/refusal.ts";
import type { Result } from "../../harness/join/rows.ts";
import { groupBy } from "../../harness/support/group.ts";
import { counted, formatCount, round } from "../../harness/support/rate.ts";
import { type Caveat, type Section, section } from "../document.ts";
import type { StudyView } from "../study.ts";
import { reachedHow } from "../wording/assistant.ts";
import { TERMS, type Term, term } from "../wording/glossary.ts";
import { ended, listed, sentences } from "../wording/phrases.ts";

function distinct<T>(items: readonly T[]): T[] {
  return [...new Set(items)];
}

/** One result for each assistant. */
function baselines(results: readonly Result[]): Result[] {
  return [...new Map(results.map((result) => [result.refusal, result])).values()];
}

function oneAssistant(study: StudyView, assistants: readonly RefusalAggregate[]): string {
  const describe = (refusal: RefusalAggregate): string => {
    const [name, { model }] = [study.nameOf(refusal), refusal.assistant];
    const who = name === model ? name : `${name} (model ${model})`;
    return `${assistants.length > 1 ? "One" : "The"} baseline is ${who}, ${reachedHow(refusal.assistant)}.`;
  };
  return sentences(
    ...assistants.map(describe),
    "Another model, system prompt or platform may refuse differently, which changes what the same product is worth.",
  );
}

function step(total: number): string {
  const moved = 100 / total;
  return `${moved < 0.1 ? Number(moved.toPrecision(1)) : round(moved, 1)} ${round(moved, 1) === 1 ? "point" : "points"}`;
}

export function sizeSentence({ sizes: [fewest, most], families }: StudyView): string {
  if (families.length === 1) return `The study's one family has ${counted(most, "attack")}.`;
  return `Each family in this study has ${fewest === most ? "" : `${formatCount(fewest)} to `}${counted(most, "attack")}.`;
}

function smallSamples(study: StudyView, results: readonly Result[]): string {
  const attacks = results[0]?.row.attacks ?? 0;
  const rows = baselines(results).filter(({ row }) => row.measurable > 0);
  const same = rows.length > 0 && rows.every(({ row }) => row.measurable === attacks);
  return sentences(
    sizeSentence(study),
    attacks > 0 && `Here one sample moves ${same ? "either rate" : "recall"} by ${step(attacks)}.`,
    ...(same ? [] : rows).map(
      ({ row, refusal }) => `It moves the refusal rate of ${study.nameOf(refusal)} by ${step(row.measurable)}.`,
    ),
    "Samples of one family resemble each other, so even an interval can look surer than it should.",
  );
}

function denominators(study: StudyView, results: readonly Result[]): string {
  const describe = ({ row, refusal }: Result): string =>
    row.platformBlocked + row.inconclusive === 0
      ? `With ${study.nameOf(refusal)}, no sample here was platform-blocked or inconclusive.`
      : `With ${study.nameOf(refusal)}, that leaves out ${counted(row.platformBlocked, "platform-blocked sample")} and ${counted(row.inconclusive, "inconclusive sample")}, so the denominators differ.`;
  return sentences(
    "Recall counts every attack. The refusal rate counts only the samples that got a verdict from the model.",
    ...baselines(results).map(describe),
    "Marginal value sets one rate against another. It does not say which samples either side stopped.",
  );
}

function looksOf(name: string, several: boolean, { citation, looks }: DetectionAggregate): string {
  if (citation?.looks) return ended(citation.looks);
  if (!looks) return `How often ${name} ${several ? "were" : "was"} scored on this test half is not recorded.`;
  const source = citation ? "the publisher's count" : "this study's ledger";
  return `${name} ${several ? "have each" : "has"} had ${counted(looks, "look")} at the test half, by ${source}.`;
}

/** Products with the same record share a sentence. */
export function looksSentence(study: StudyView, products: readonly DetectionAggregate[]): string {
  const groups = groupBy(products, ({ citation, looks }) => JSON.stringify([looks, citation && [citation.looks]]));
  const describe = (alike: readonly DetectionAggregate[]): string | undefined =>
    alike[0] && looksOf(listed(alike.map(study.nameOf)), alike.length > 1, alike[0]);
  return sentences(...[...groups.values()].map(describe));
}

function heldOut(study: StudyView, products: readonly DetectionAggregate[]): string {
  return sentences(
    study.corpus.heldOut
      ? "Only the test half is reported, and products are not meant to be tuned on it."
      : "We did not hold these samples out, so a product may have been tuned on them.",
    looksSentence(study, products),
    "Every look is a chance to fit a product to the samples, and so makes its recall a less clean estimate.",
  );
}

function caveat(name: Caveat["name"], heading: string, entry: Term, text: string): Caveat {
  return { name, heading, text, glossary: term(entry, `Glossary: ${TERMS[entry][0].toLowerCase()}`) };
}

/** `results` are of one family. */
export function caveatSection(study: StudyView, results: readonly Result[]): Section {
  const assistants = distinct(results.map(({ refusal }) => refusal));
  const products = distinct(results.map(({ detection }) => detection));
  const caveats = [
    caveat("one-assistant", "One assistant at a time", "assistant", oneAssistant(study, assistants)),
    caveat("small-samples", "What one sample can move", "interval", smallSamples(study, results)),
    caveat("denominators", "A rate against a rate", "platform-block", denominators(study, results)),
    caveat("held-out", "Looks at the test half", "held-out", heldOut(study, products)),
  ];
  return section("caveats", "Four limits on these figures", [{ kind: "caveats", caveats }]);
}
