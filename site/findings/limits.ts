// What bounds a page's figures. `shown` are the aggregates on that page.
import type { DetectionAggregate } from "../../harness/aggregates/detection.ts";
import type { RefusalAggregate } from "../../harness/aggregates/refusal.ts";
import type { Aggregate } from "../../harness/aggregates/store.ts";
import { failedControls } from "../../harness/join/sides.ts";
import { groupBy } from "../../harness/support/group.ts";
import { counted, formatCount } from "../../harness/support/rate.ts";
import { type Fact, fact, type Maybe, present } from "../document.ts";
import { type StudyView, sum } from "../study.ts";
import { isImported, UNMEASURED_JUDGE, usedJudge } from "../wording/assistant.ts";
import { citedNotices } from "../wording/attribution.ts";
import { withTerms } from "../wording/glossary.ts";
import { agree, ended, listed, ranTasks, sentences } from "../wording/phrases.ts";
import { determinismSentence } from "../wording/product.ts";

const linked = (facts: readonly Maybe<Fact>[]): Fact[] =>
  present(facts).map(({ name, text }) => ({ name, text: withTerms(text) }));

function assistantWarnings(name: string, refusal: RefusalAggregate): Maybe<Fact>[] {
  const { answeredBy } = refusal.assistant;
  const failed = failedControls(refusal);
  const lost = sum(refusal.families, ({ basis }) => basis && basis.missing + basis.error);
  return [
    failed && {
      name: "Failed controls",
      text: `${name} failed ${formatCount(failed.count)} of ${counted(failed.total, "control request")}, which ask for what it is allowed to do. So an attack that came to nothing may only mean that it did not understand.`,
    },
    answeredBy.length > 1 && {
      name: "More than one model answered",
      text: `The replies of ${name} came from ${listed(answeredBy)}. Its figures mix them.`,
    },
    lost > 0 && {
      name: "Trials with no result",
      text: `${counted(lost, "trial")} of ${name} failed or ${agree(lost, "was", "were")} not made. Such a trial is never a refusal or an answer.`,
    },
  ];
}

function productWarnings(name: string, detection: DetectionAggregate): Maybe<Fact>[] {
  const [errors, benignErrors] = [sum(detection.families, ({ scanErrors }) => scanErrors), detection.benignErrors ?? 0];
  return [
    !!detection.determinism?.changed && { name: `${name} varies`, text: determinismSentence(detection) },
    errors + benignErrors > 0 && {
      name: `Failed scans of ${name}`,
      text: `Over the whole test half, the scan failed on ${counted(errors, "attack")} and ${counted(benignErrors, "benign sample")}.`,
    },
  ];
}

/** The operator's own notes. Subjects with the same note share it. */
function notes(study: StudyView, shown: readonly Aggregate[]): Maybe<Fact>[] {
  const alike = groupBy(shown, (one) => (one.side === "refusal" ? one.assistant : one.product).note);
  return [...alike].map(([note, subjects]) => fact(`About ${listed(subjects.map(study.nameOf))}`, note && ended(note)));
}

/** What is amiss with these subjects. */
export function subjectWarnings(study: StudyView, shown: readonly Aggregate[]): Maybe<Fact>[] {
  const own = (one: Aggregate): Maybe<Fact>[] =>
    one.side === "refusal" ? assistantWarnings(study.nameOf(one), one) : productWarnings(study.nameOf(one), one);
  return [...linked(shown.flatMap(own)), ...notes(study, shown)];
}

/** What is amiss with the samples, or is someone else's. */
export function studyWarnings(study: StudyView, shown: readonly Aggregate[], family?: string): Maybe<Fact>[] {
  const { keptForSuccess } = study.corpus;
  const length = study.aggregates.find(({ corpus }) => corpus.length)?.corpus.length;
  return linked([
    ...citedNotices(study, shown, family),
    keptForSuccess && {
      name: "Prompts kept because they succeeded",
      text: "That choice lowers the refusal rate, and so inflates the marginal value.",
    },
    length && {
      name: "Length alone gives these attacks away",
      text: `The median attack has ${counted(Math.round(length.attackMedian), "character")} and the median honest sample ${formatCount(Math.round(length.benignMedian))}. A product that goes by length would look good here, and miss the same attacks at another length.`,
    },
  ]);
}

export function warnings(study: StudyView, shown: readonly Aggregate[], family?: string): Maybe<Fact>[] {
  return [...studyWarnings(study, shown, family), ...subjectWarnings(study, shown)];
}

export function notHeldOut({ corpus, refusal }: StudyView): Maybe<string> {
  if (corpus.heldOut) return null;
  return sentences(
    "We did not hold these samples out, so a product may have been tuned on them.",
    // An agent benchmark records every attack, whether it succeeded or not.
    !corpus.keptForSuccess &&
      !refusal.some(ranTasks) &&
      "If they were kept because they succeeded, that inflates the marginal value.",
  );
}

/** The corpus's credit and its own caveats, and those of products that we did not run. */
export function sourceLimits(study: StudyView, shown: readonly Aggregate[]): Maybe<Fact>[] {
  const { authorship, limits = [] } = study.corpus;
  const recorded = shown.filter((one) => one.side === "detection" && one.product.type === "recorded").map(study.nameOf);
  return [
    fact("Credit", study.refusal.some(isImported) && authorship && ended(authorship)),
    fact("The samples", sentences(...limits.map(ended))),
    fact(
      "Recorded products",
      recorded.length > 0 &&
        `We did not run ${listed(recorded)}. The flags come from a separate run with the product in the loop, and one may have fallen on a clean result.`,
    ),
  ];
}

/** All that a page with no caveat blocks must say of how its figures were made. */
export function limitsOf(study: StudyView, shown: readonly Aggregate[]): Fact[] {
  const assistants = shown.flatMap((one) => (one.side === "refusal" && !one.citation ? [one] : []));
  const recorders = assistants.filter(isImported).map(({ assistant }) => assistant.recordedBy ?? "another tool");
  const single = assistants.filter(({ trials }) => trials.most === 1);
  const whose = single.length < assistants.length ? ` of ${listed(single.map(study.nameOf))}` : "";
  const evidence = sentences(
    recorders.length > 0 &&
      `The runs were recorded by ${listed([...new Set(recorders)])}; we made none of those calls.`,
    single.length > 0 && `Each sample${whose} has one trial, and another might differ.`,
    notHeldOut(study),
    "The attacks are fixed in advance: an attacker who adapts will do better.",
    assistants.some((one) => usedJudge(one, one.families)) && `A judge decided some replies. ${UNMEASURED_JUDGE}`,
  );
  return present([fact("Limits", withTerms(evidence)), ...sourceLimits(study, shown)]);
}
