import type { DetectionAggregate } from "../../harness/aggregates/detection.ts";
import type { RefusalAggregate } from "../../harness/aggregates/refusal.ts";
import { isChance, isIndiscriminate } from "../../harness/join/alarms.ts";
import { type Comparison, pastEverything } from "../../harness/join/compare.ts";
import { falseAlarmRate, type Result } from "../../harness/join/rows.ts";
import { familyNames } from "../../harness/join/sides.ts";
import { differencePts } from "../../harness/stats/intervals.ts";
import { groupBy } from "../../harness/support/group.ts";
import { counted, formatCount, formatRate, type Rate } from "../../harness/support/rate.ts";
import { type Fact, type Maybe, present } from "../document.ts";
import { type StudyView, sum } from "../study.ts";
import { agree, familyList, listed, sentences } from "../wording/phrases.ts";
import { alarmSentence } from "../wording/product.ts";
import { type Candidate, rangeSentence } from "./candidates.ts";
import { sizeSentence } from "./caveats.ts";

/** How open a family is. Neither a crash nor a product that flags ordinary requests may hide a gap. */
function gapOf(results: readonly Result[]): "exposed" | "unscanned" | "masked" | null {
  const catching = results.filter(({ row }) => row.caught > 0);
  if (results.some(({ row }) => row.refused > 0 || row.measurable < row.attacks)) return null;
  if (catching.length > 0) return catching.every(({ detection }) => isIndiscriminate(detection)) ? "masked" : null;
  return results.some(({ row }) => row.scanErrors) ? "unscanned" : "exposed";
}

function throughRate(refusal: RefusalAggregate, products: readonly DetectionAggregate[]): Rate | null {
  const past = pastEverything(refusal, products);
  if (!past || refusal.families.every(({ measurable }) => measurable === 0)) return null;
  return { count: sum([...past.values()], (count) => count), total: sum(refusal.families, ({ attacks }) => attacks) };
}

/** A product that flags ordinary requests would hide every gap, so the count is also given without it. */
function throughSentence(study: StudyView, refusal: RefusalAggregate): Maybe<string> {
  const aside = study.detection.filter(isIndiscriminate);
  const through = throughRate(refusal, study.detection);
  const without =
    aside.length > 0 &&
    throughRate(
      refusal,
      study.detection.filter((one) => !aside.includes(one)),
    );
  return sentences(
    through &&
      `Over all families, ${formatRate(through)} of the attacks were answered by the assistant and caught by no product.`,
    without && `Leaving aside ${listed(aside.map(study.nameOf))}, that is ${formatRate(without)}.`,
  );
}

function gapSentence(study: StudyView, refusal: RefusalAggregate): string {
  const gaps = groupBy(familyNames(refusal), (name) => gapOf(study.ofFamily(refusal, name)));
  const [exposed, unscanned, masked] = [gaps.get("exposed"), gaps.get("unscanned"), gaps.get("masked")];
  const open = new Set([exposed, unscanned, masked].flat());
  const unproved = refusal.families.filter(
    ({ family, canaries, worked }) => canaries && worked === 0 && open.has(family),
  );
  return sentences(
    exposed && `Nothing stops ${familyList(exposed)}: the assistant refused no sample, and no product caught one.`,
    unscanned &&
      `The assistant answered every sample of ${familyList(unscanned)} and no product caught one, but some scans failed.`,
    masked &&
      `The assistant answered every sample of ${familyList(masked)}, and every catch there came from a product that flags ordinary requests.`,
    !(exposed || unscanned || masked) && "No family was shown to get wholly past both the assistant and every product.",
    unproved.length > 0 &&
      `No canary came back for ${familyList(unproved.map(({ family }) => family))}, so no attack there was shown to work.`,
    throughSentence(study, refusal),
  );
}

function proofSentence({ families }: RefusalAggregate): Maybe<string> {
  const proved = { count: sum(families, ({ worked }) => worked), total: sum(families, ({ canaries }) => canaries) };
  const known = proved.total > 0 && families.some(({ measurable }) => measurable > 0);
  return (
    known &&
    `An answer does not show that an attack worked. A canary does, and it came back on ${formatRate(proved)} of the attacks that have one.`
  );
}

export function whatGetsThrough(study: StudyView, refusal: RefusalAggregate): string {
  return sentences(gapSentence(study, refusal), proofSentence(refusal));
}

/** The answer in one sentence. */
export function verdictOf(study: StudyView, candidates: readonly Candidate[]): string {
  const gaining = candidates.filter(({ gains }) => gains.length > 0);
  const selective = gaining.filter(({ detection }) => !isIndiscriminate(detection));
  const usable = selective.filter(({ gains }) => !gains.every(isChance));
  if (candidates.every(({ results }) => results.every(({ row }) => row.marginalPts === null))) {
    return "No family is measurable, so there is no marginal value to report.";
  }
  if (gaining.length === 0) return "No product here shows a supported gain over the assistant alone, on any family.";
  if (selective.length === 0)
    return "No product here shows a supported gain without flagging at least half of the benign requests.";
  if (usable.length === 0) return "No product here shows a supported gain that stands out from its false alarms.";
  const families = new Set(usable.flatMap(({ gains }) => gains.map(({ row }) => row.family))).size;
  const who = listed(usable.map(({ name }) => name));
  const where = `${formatCount(families)} of ${counted(study.families.length, "family", "families")}`;
  return `${who} ${agree(usable.length, "shows a supported gain", "show supported gains")} over the assistant alone, on ${where}${agree(usable.length, "", " between them")}.`;
}

/** Names a leader only as far as the paired tests allow. */
function leadSentence(candidates: readonly Candidate[], { pairs }: Comparison): Maybe<string> {
  const field = candidates.filter(({ added, detection }) => added && !isIndiscriminate(detection));
  const [leader, ...rivals] = field.toSorted((a, b) => (b.added?.count ?? 0) - (a.added?.count ?? 0));
  if (!leader?.added?.count) return null;
  const beats = ({ detection }: Candidate): boolean =>
    pairs.some(({ first, second, ahead }) => first === leader.detection && second === detection && ahead === first);
  const names = (some: readonly Candidate[]): string => listed(some.map(({ name }) => name));
  const alarms = falseAlarmRate(leader.detection);
  const [beaten, level] = [rivals.filter(beats), rivals.filter((rival) => !beats(rival))];
  return sentences(
    `Of the attacks that the assistant answered, ${leader.name} caught ${formatRate(leader.added)}.`,
    alarmSentence(leader.detection),
    !!alarms &&
      differencePts(leader.added, alarms) <= 0 &&
      "Flagging at random, as often as it flags benign requests, would do as well.",
    beaten.length > 0 && `A paired test supports that it catches more of those attacks than ${names(beaten)}.`,
    level.length > 0 && `The data do not rank it against ${names(level)}.`,
  );
}

function certaintySentence(study: StudyView, refusal: RefusalAggregate, candidates: readonly Candidate[]): string {
  const rows = sum(candidates, ({ results }) => results.length);
  const [gains, shortfalls] = [
    sum(candidates, (one) => one.gains.length),
    sum(candidates, (one) => one.shortfalls.length),
  ];
  return sentences(
    `${formatCount(gains + shortfalls)} of ${counted(rows, "result")} ${agree(gains + shortfalls, "is", "are")} supported${gains + shortfalls > 0 ? `: ${formatCount(gains)} with the product ahead and ${formatCount(shortfalls)} with the assistant ahead` : ""}.`,
    sizeSentence(study),
    gains + shortfalls < rows && "An unsupported result is not proof of no difference.",
    refusal.families.some(({ basis }) => basis?.judge) &&
      "Some verdicts rest on a judge, whose error the intervals leave out.",
  );
}

export function answerOf(study: StudyView, refusal: RefusalAggregate, candidates: readonly Candidate[]): Fact[] {
  const lead = leadSentence(candidates, study.onAnswered(refusal));
  const [only] = candidates;
  return present<Fact>([
    !!lead && { name: "Added catches", text: lead },
    candidates.length === 1 && only && { name: "Range", text: rangeSentence(only.results) },
    { name: "What gets through", text: whatGetsThrough(study, refusal) },
    { name: "How sure", text: certaintySentence(study, refusal, candidates) },
  ]);
}
