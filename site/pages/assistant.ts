import type { RefusalAggregate } from "../../harness/aggregates/refusal.ts";
import {
  facts,
  lede,
  list,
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
import { aloneSentence, pairBlocks } from "../findings/second-product.ts";
import { answerBlock, matrixBlocks, shortlistBlocks } from "../findings/shortlist.ts";
import type { StudyView } from "../study.ts";
import { subjectPage } from "../urls.ts";
import { assistantNotices, basisSentence, cutSentence, judgeBlocks, majorityRule } from "../wording/assistant.ts";
import { citedMethod, sourceNotices, studyFooter, studyTrail } from "../wording/attribution.ts";
import { term } from "../wording/glossary.ts";
import { assistantFacts, NO_PRODUCT, refusalTable } from "../wording/one-side.ts";
import { sentences } from "../wording/phrases.ts";
import { allProductNotices } from "../wording/product.ts";

function productsSection(study: StudyView, refusal: RefusalAggregate): Section {
  const candidates = candidatesOf(study, refusal);
  if (candidates.length === 0) return section("products", "What each product adds", [paragraph(NO_PRODUCT)]);
  return section("products", "What each product adds", [
    paragraph(verdictOf(study, candidates)),
    ...shortlistBlocks(study, candidates),
    notices(allProductNotices(study)),
    answerBlock(study, refusal, candidates),
    ...matrixBlocks(study, candidates),
  ]);
}

function pairsSection(study: StudyView, refusal: RefusalAggregate): Maybe<Section> {
  if (study.detection.length < 2) return null;
  const comparison = study.onAnswered(refusal);
  const among = "the attacks that this assistant answered";
  const blocks =
    comparison.pairs.length === 0
      ? [paragraph("Comparing products needs a verdict for each sample, and here only counts are known.")]
      : [
          list(study.detection.map((detection) => aloneSentence(study, comparison, detection, among))),
          ...pairBlocks(study, comparison.pairs, `Each pair, on ${among}`),
        ];
  return section("pairs", "What a second product adds", blocks);
}

function methodSection(refusal: RefusalAggregate): Section {
  const own = [
    paragraph(sentences(majorityRule(refusal), basisSentence(refusal.families), cutSentence(refusal))),
    ...judgeBlocks(refusal),
  ];
  const method = refusal.citation ? citedMethod([refusal]) : own;
  return section("method", "How it was measured", [facts(assistantFacts(refusal)), ...method]);
}

export function assistantPage(study: StudyView, refusal: RefusalAggregate): Page {
  const [name, path, shown] = [study.nameOf(refusal), subjectPage(refusal), [refusal, ...study.detection]];
  const key = rich`A refusal ${term("leaky", "leaks")} when some trial of that sample was answered. A ${term("canary")} that came back proves that the attack worked.`;
  return {
    path,
    title: `Assistant ${name} in ${study.corpusId}`,
    description: `What ${name} refuses with no product in front of it, by attack family, and what each product adds. Study ${study.corpusId}.`,
    eyebrow: studyTrail(study, "Assistant"),
    heading: name,
    opening: present([
      lede(
        "What this assistant refuses with no product in front of it. This is the baseline that a product has to beat.",
      ),
      notices([...sourceNotices(study, shown), ...assistantNotices(study, refusal)]),
    ]),
    sections: present([
      section("baseline", "The baseline", [refusalTable(study, refusal), refusal.samples && small(key)]),
      productsSection(study, refusal),
      pairsSection(study, refusal),
      methodSection(refusal),
    ]),
    footer: studyFooter(study, shown, path),
    rows: study.detection.flatMap((detection) => study.ofPair(refusal, detection)).map(({ row }) => row),
  };
}
