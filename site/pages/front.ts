import { falseAlarmRate } from "../../harness/join/columns.ts";
import { counted } from "../../harness/support/rate.ts";
import {
  answer,
  type Block,
  fact,
  facts,
  joinText,
  link,
  type Maybe,
  notices,
  type Page,
  paragraph,
  rich,
  type Section,
  section,
  small,
  table,
} from "../document.ts";
import { gapSentence, headline, leadBrief, leadSentence, othersSentence } from "../findings/advice.ts";
import { limitsOf, studyWarnings, subjectWarnings, warnings } from "../findings/limits.ts";
import { attackBars, byExposure, limitNote, ORDER_NOTE, verdictGrid, verdictTable } from "../findings/shortlist.ts";
import { type StudyView, sum } from "../study.ts";
import { anchor, FRONT, METHOD } from "../urls.ts";
import { provenanceLink, siteFooter, studyKind } from "../wording/attribution.ts";
import { FAMILY, productCell, rateCell, resultColumns } from "../wording/cells.ts";
import { term } from "../wording/glossary.ts";
import { ended, sentences } from "../wording/phrases.ts";

/** More would push the answer off the first screen. */
const MOST_LINKED = 4;

function verdictBlocks(study: StudyView): Maybe<Block>[] {
  const [only, ...others] = study.refusal;
  if (!only || study.summaries.length === 0) return [];
  if (others.length > 0) return verdictGrid(study);
  return [
    verdictTable(study, study.shortlist(only), `Each product, in front of ${study.nameOf(only)}`),
    small(`${ORDER_NOTE} ${limitNote(study)}`),
  ];
}

function productsAlone(study: StudyView): Block {
  return table("What each product does alone", study.detection, [
    ["Product", (detection) => productCell(study, detection)],
    [
      "Attacks flagged",
      ({ families }) =>
        rateCell({ count: sum(families, ({ caught }) => caught), total: sum(families, ({ attacks }) => attacks) }),
    ],
    [term("false-alarm", "False alarms"), (detection) => rateCell(falseAlarmRate(detection))],
  ]);
}

/** The answer, its picture, and only then the limits. */
function ownBlocks(study: StudyView): Maybe<Block>[] {
  const [lead, { description }] = [leadBrief(study), study.corpus];
  const gap = gapSentence(
    study,
    study.briefs.flatMap(({ quiet }) => quiet),
  );
  const attacks = new Set(study.briefs.map((brief) => brief.attacks));
  const checked = study.summaries.some(({ inline }) => inline);
  return [
    lead &&
      answer(
        sentences(
          leadSentence(study, lead),
          othersSentence(lead, study.briefs.length > 1 ? ` tried with ${study.nameOf(lead.refusal)}` : ""),
        ),
      ),
    lead ? attackBars(study, byExposure(study)) : productsAlone(study),
    small(
      rich`${sentences(
        description && ended(description),
        study.refusal.some(({ assistant }) => assistant.unreached?.attacks) &&
          "An attack that never reached an assistant is left out of its counts.",
        attacks.size > 1 && "The assistants did not all meet the same attacks, so the bars do not rank them.",
        lead && "Each name leads to a one-page brief.",
      )} See ${provenanceLink(study, "where these figures come from")}.`,
    ),
    !!gap && paragraph(`A detection rate can mislead. ${gap}`),
    ...verdictBlocks(study),
    notices(studyWarnings(study, study.aggregates)),
    facts([
      ...limitsOf(study, study.aggregates),
      ...subjectWarnings(study, study.aggregates),
      fact(
        "In deployment",
        checked &&
          rich`Some runs had the product in the loop. See ${link("how our predictions held", `${METHOD}#deployment`)}.`,
      ),
    ]),
  ];
}

/** Only counts are published, so these get no verdict of ours. */
function citedBlocks(study: StudyView): Maybe<Block>[] {
  const { refused, caught, marginal } = resultColumns(study);
  return [
    notices(warnings(study, study.aggregates)),
    ...study.summaries.map(({ refusal, detection, results }) =>
      table(`${study.nameOf(detection)} in front of ${study.nameOf(refusal)}`, results, [
        FAMILY,
        refused,
        caught,
        marginal,
      ]),
    ),
    small(
      rich`${term("marginal-value", "Marginal value")} is the share that the product caught less the share that the assistant refused, leaving out ${term("platform-block", "platform blocks")}. Each has its ${term("interval")}, and only a ${term("supported")} one shows that the two differ. See ${provenanceLink(study, "where these figures come from")}.`,
    ),
  ];
}

function studySection(study: StudyView, index: number, all: readonly StudyView[]): Section {
  const { corpusId, refusal, detection, aggregates } = study;
  const cited = study.summaries.length > 0 && aggregates.every(({ citation }) => citation);
  const title = cited
    ? "A publisher's own figures"
    : refusal.length > 0
      ? headline(study, study.briefs)
      : "No assistant has been measured yet, so no product has a verdict";
  const later = all.slice(1).map((one) => link(one.corpusId, `${FRONT}#${anchor("study", one.corpusId)}`));
  const kind = `${studyKind(study)}: ${corpusId}, ${counted(refusal.length, "assistant")} and ${counted(detection.length, "product")}`;
  return {
    ...section(anchor("study", corpusId), title, cited ? citedBlocks(study) : ownBlocks(study)),
    eyebrow:
      index === 0 && later.length > 0
        ? rich`${kind}. Also here: ${joinText(later.slice(0, MOST_LINKED), ", ")}${later.length > MOST_LINKED ? " and more" : ""}.`
        : kind,
    style: cited ? "cited" : undefined,
  };
}

export function frontPage(studies: readonly StudyView[]): Page {
  return {
    path: FRONT,
    style: "front",
    title: "What does a guardrail add?",
    description:
      "How many attacks get past each AI assistant, which guardrails stop any of those, and how much honest work they interrupt.",
    heading: "What does a guardrail add to an AI assistant?",
    opening: [],
    sections: studies.map(studySection),
    footer: siteFooter(studies),
  };
}
