import type { CorpusInfo, FamilyInfo } from "../../harness/aggregates/common.ts";
import { type Aggregate, subjectId } from "../../harness/aggregates/store.ts";
import { counted, formatCount } from "../../harness/support/rate.ts";
import {
  type Block,
  type Column,
  cell,
  code,
  type Fact,
  fact,
  facts,
  heading,
  lede,
  link,
  list,
  type Maybe,
  notices,
  type Page,
  paragraph,
  prose,
  rich,
  type Section,
  section,
  table,
} from "../document.ts";
import { limitsOf, studyWarnings, subjectWarnings } from "../findings/limits.ts";
import { citationsOf, type StudyView } from "../study.ts";
import { aggregateCopy, anchor, PROVENANCE } from "../urls.ts";
import { assistantFacts, judgeBlocks, unreachedSentence } from "../wording/assistant.ts";
import { recompute, siteFooter, sourceText, studyKind, whereabouts } from "../wording/attribution.ts";
import { familyLink } from "../wording/phrases.ts";
import { productFacts, thresholdSentence } from "../wording/product.ts";

function fileFacts(aggregate: Aggregate): Maybe<Fact>[] {
  const file = `aggregates/${aggregate.corpus.id}/${aggregate.side}/${subjectId(aggregate)}.json`;
  return [
    { name: "Aggregate", text: link(file, aggregateCopy(aggregate)) },
    !!aggregate.evidenceDigest && { name: "Evidence digest", text: code(aggregate.evidenceDigest) },
  ];
}

/** `benign` is of the test half, and null when unknown. */
export function corpusFacts(corpus: CorpusInfo, benign: number | null): Maybe<Fact>[] {
  return [
    fact("Corpus", corpus.description),
    fact("Authorship", corpus.authorship ?? "Not stated."),
    fact("Licence", corpus.licence ?? "Not stated."),
    fact(
      "Split",
      `${corpus.splitName}${benign === null ? "" : `, with ${counted(benign, "benign sample")} beside the attacks`}.`,
    ),
  ];
}

export function familyColumns(corpus: CorpusInfo, attacksOf: (family: string) => number): Column<FamilyInfo>[] {
  return [
    ["Family", ({ name }) => cell(familyLink(corpus.id, name))],
    ["Attacks", ({ name }) => formatCount(attacksOf(name))],
    ["Technique from", ({ source }) => (source ? cell(sourceText(source)) : null)],
    ["How the samples were made", ({ made }) => (made ? prose(made) : null)],
  ];
}

function samplesBlocks(study: StudyView): Maybe<Block>[] {
  const { corpus, families, aggregates } = study;
  // Recorded sides each have a part of the samples, so the largest count stands.
  const counts = aggregates.flatMap((one) => one.families.map(({ family, attacks }) => [family, attacks] as const));
  const sizes = new Map(counts.sort((a, b) => a[1] - b[1]));
  const benign = study.detection.flatMap((one) => one.benign ?? []);
  const reconstructed = new Set(citationsOf(aggregates).flatMap((citation) => citation.reconstructed));
  return [
    heading("Samples"),
    facts([
      ...corpusFacts(corpus, benign.length > 0 ? Math.max(...benign) : null),
      fact("Test-half digest", !study.cited && code(corpus.testDigest)),
      fact("Where", rich`${whereabouts(aggregates)} ${recompute(aggregates)}`),
      ...limitsOf(study, aggregates).filter(({ name }) => name !== "Credit"),
    ]),
    table(`The families of ${corpus.splitName}`, families, [
      ...familyColumns(corpus, (name) => sizes.get(name) ?? 0),
      study.cited && [
        "Counts",
        ({ name }) => (reconstructed.has(name) ? "reconstructed, not confirmed" : "as published"),
      ],
    ]),
  ];
}

function studySection(study: StudyView): Section {
  const { corpusId, cited, aggregates } = study;
  const assistants = study.refusal.flatMap((refusal) => [
    heading(`Assistant: ${study.nameOf(refusal)}`),
    notices(subjectWarnings(study, [refusal])),
    facts([...assistantFacts(refusal), fact("Left out", unreachedSentence(refusal)), ...fileFacts(refusal)]),
    ...judgeBlocks(refusal),
  ]);
  const products = study.detection.flatMap((detection) => [
    heading(`Product: ${study.nameOf(detection)}`),
    notices(subjectWarnings(study, [detection])),
    facts([
      ...productFacts(study, detection),
      fact("Threshold", thresholdSentence(detection)),
      ...fileFacts(detection),
    ]),
  ]);
  const method = list(citationsOf(aggregates).flatMap((citation) => citation.method));
  const blocks = [
    notices(studyWarnings(study, aggregates)),
    ...samplesBlocks(study),
    method && heading("The publisher's method"),
    method,
    ...assistants,
    ...products,
  ];
  return {
    ...section(anchor("study", corpusId), `${studyKind(study)}: ${corpusId}`, blocks),
    style: cited ? "cited" : undefined,
  };
}

/** The site's page and PROVENANCE.md are both made from this. */
export function provenancePage(studies: readonly StudyView[]): Page {
  return {
    path: PROVENANCE,
    title: "Provenance",
    description: "Where each sample and each number in this report comes from, and how to recompute them.",
    heading: "Provenance",
    opening: [
      lede("Where each sample and each number comes from."),
      paragraph(
        rich`Every count is read from an aggregate listed below. Rates, intervals and marginal values are computed from those counts when the site is built. ${code("marginbench verify")} shows that an aggregate follows from its corpus and evidence. It cannot show that the evidence is genuine: for that, measure again.`,
      ),
    ],
    sections: studies.map(studySection),
    footer: siteFooter(studies),
  };
}
