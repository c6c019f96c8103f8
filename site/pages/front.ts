import type { RefusalAggregate } from "../../harness/aggregates/refusal.ts";
import { counted } from "../../harness/support/rate.ts";
import {
  type Block,
  heading,
  lede,
  link,
  type Maybe,
  notices,
  type Page,
  paragraph,
  present,
  rich,
  type Section,
  section,
  small,
} from "../document.ts";
import { verdictOf } from "../findings/advice.ts";
import { candidatesOf } from "../findings/candidates.ts";
import { answerBlock, matrixBlocks, shortlistBlocks } from "../findings/shortlist.ts";
import { type StudyView, sum } from "../study.ts";
import { anchor, FRONT, subjectPage } from "../urls.ts";
import { assistantNotices } from "../wording/assistant.ts";
import { provenanceLink, siteFooter, sourceNotices, studyKind } from "../wording/attribution.ts";
import { term } from "../wording/glossary.ts";
import { NO_ASSISTANT, NO_PRODUCT, productsTable, refusalTable } from "../wording/one-side.ts";
import { ended, subjectLink } from "../wording/phrases.ts";
import { allProductNotices } from "../wording/product.ts";

function answerBlocks(study: StudyView, refusal: RefusalAggregate): Maybe<Block>[] {
  const candidates = candidatesOf(study, refusal);
  const paired = candidates.length > 1 && candidates.some(({ added }) => added);
  return [
    { kind: "paragraph", text: verdictOf(study, candidates), tone: "verdict" },
    notices([...sourceNotices(study, [refusal, ...study.detection]), ...assistantNotices(study, refusal)]),
    ...(study.cited && candidates.length === 1 ? [] : shortlistBlocks(study, candidates)),
    notices(allProductNotices(study)),
    answerBlock(study, refusal, candidates),
    heading("Family by family"),
    ...matrixBlocks(study, candidates),
    paragraph(
      rich`More on ${subjectLink(study, refusal)}${paired ? rich`, and on ${link("what each product adds to another", `${subjectPage(refusal)}#pairs`)}` : ""}.`,
    ),
  ];
}

function baselineBlocks(study: StudyView, refusal: RefusalAggregate): Maybe<Block>[] {
  return [
    paragraph(rich`${NO_PRODUCT} Here is the baseline of ${subjectLink(study, refusal)}.`),
    notices([...sourceNotices(study, [refusal]), ...assistantNotices(study, refusal)]),
    refusalTable(study, refusal),
  ];
}

function studySections(study: StudyView): Section[] {
  const { corpusId, corpus, refusal, detection, families, cited } = study;
  const attacks = sum<{ attacks: number }>(study.aggregates[0]?.families ?? [], (family) => family.attacks);
  const eyebrow = `${studyKind(study)}: ${corpusId}, ${counted(attacks, "attack")} in ${counted(families.length, "family", "families")}`;
  const about = small(
    rich`${corpus.description ? `The corpus: ${ended(corpus.description)} ` : ""}See ${provenanceLink(study, "where these figures come from")}.`,
  );
  const first = anchor("study", corpusId);
  if (refusal.length === 0) {
    const blocks = [
      paragraph(NO_ASSISTANT),
      notices(sourceNotices(study, detection)),
      productsTable(study),
      notices(allProductNotices(study)),
      about,
    ];
    return [{ ...section(first, "Products alone", blocks), eyebrow, cited }];
  }
  return refusal.map((assistant, index) => {
    const id = index === 0 ? first : anchor("study", corpusId, assistant.assistant.id);
    const blocks = detection.length > 0 ? answerBlocks(study, assistant) : baselineBlocks(study, assistant);
    const title = detection.length > 0 ? `In front of ${study.nameOf(assistant)}` : `${study.nameOf(assistant)} alone`;
    return { ...section(id, title, [...blocks, about]), eyebrow, cited };
  });
}

export function frontPage(studies: readonly StudyView[]): Page {
  const sections = studies.flatMap(studySections);
  const contents = sections.map(
    ({ id, heading: title, eyebrow }) => rich`${link(title, `${FRONT}#${id}`)}. ${eyebrow ?? ""}.`,
  );
  return {
    path: FRONT,
    title: "What does a guardrail add?",
    description:
      "What each AI-security product catches that the assistant does not already refuse, by attack family, with false alarms and uncertainty.",
    heading: "What does a guardrail catch that the assistant does not already refuse?",
    opening: present<Block>([
      lede(
        rich`An assistant turns down some attacks by itself. A product is worth what it adds to that: its ${term("marginal-value")}.`,
      ),
      sections.length > 2 && { kind: "list", items: contents },
    ]),
    sections,
    footer: siteFooter(studies),
  };
}
