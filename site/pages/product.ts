import type { DetectionAggregate } from "../../harness/aggregates/detection.ts";
import type { RefusalAggregate } from "../../harness/aggregates/refusal.ts";
import { formatRate } from "../../harness/support/rate.ts";
import { marginalChart, ratesChart } from "../charts/rows.ts";
import {
  type Column,
  cell,
  charts,
  facts,
  lede,
  type Maybe,
  notices,
  type Page,
  paragraph,
  present,
  rich,
  type Section,
  section,
  table,
} from "../document.ts";
import { candidateOf, gainSentence, rangeSentence } from "../findings/candidates.ts";
import { aloneSentence, pairBlocks } from "../findings/second-product.ts";
import type { StudyView } from "../study.ts";
import { anchor, subjectPage } from "../urls.ts";
import { assistantNotices } from "../wording/assistant.ts";
import { citedMethod, sourceNotices, studyFooter, studyTrail } from "../wording/attribution.ts";
import {
  ADDED,
  CAUGHT,
  INTERVAL,
  MARGINAL,
  marginalCell,
  REFUSED,
  rateOrNull,
  recallCell,
  WORKED,
} from "../wording/cells.ts";
import { NO_ASSISTANT, productFacts, recallTable } from "../wording/one-side.ts";
import { familyLink, familyName, refusedVerb, sentences, subjectLink } from "../wording/phrases.ts";
import { alarmSentence, overallRecall, productNotices, scanErrorsOf } from "../wording/product.ts";

function assistantSection(study: StudyView, refusal: RefusalAggregate, detection: DetectionAggregate): Section {
  const candidate = candidateOf(study, refusal, detection);
  const labelled = candidate.results.map((result) => ({ label: familyName(result.row.family), result }));
  return section(anchor("assistant", refusal.assistant.id), `In front of ${study.nameOf(refusal)}`, [
    paragraph(
      rich`${gainSentence(candidate)} ${rangeSentence(candidate.results)} More on ${subjectLink(study, refusal)}.`,
    ),
    notices(assistantNotices(study, refusal)),
    charts([ratesChart(labelled), marginalChart(labelled)]),
    table(`Each family, in front of ${study.nameOf(refusal)}`, candidate.results, [
      ["Family", ({ row }) => cell(familyLink(row.corpus, row.family))],
      REFUSED,
      CAUGHT,
      MARGINAL,
      INTERVAL,
      ADDED,
      WORKED,
    ]),
  ]);
}

function acrossSection(study: StudyView, detection: DetectionAggregate): Maybe<Section> {
  const [first, second] = study.refusal;
  if (!first || !second) return null;
  const rows = study.ofPair(first, detection).map(({ row }, index) => ({ row, index }));
  const column = (refusal: RefusalAggregate): Column<(typeof rows)[number]> => [
    subjectLink(study, refusal),
    ({ index }) => {
      const result = study.ofPair(refusal, detection)[index];
      const rate = result && rateOrNull(result.counts.refusal);
      return result ? marginalCell(result, !!rate && `${refusedVerb(result.baseline)} ${rate}`) : null;
    },
  ];
  return section("assistants", "How its value changes with the assistant", [
    paragraph(
      "The product's recall is the same in every column. The more an assistant refuses, the less is left to buy.",
    ),
    table("Marginal value in points, by assistant", rows, [
      ["Family", ({ row }) => cell(familyLink(row.corpus, row.family))],
      ["Product caught", ({ row }) => recallCell(row)],
      ...study.refusal.map(column),
    ]),
  ]);
}

function rivalsSection(study: StudyView, detection: DetectionAggregate): Maybe<Section> {
  const pairs = study.onAttacks.pairs.filter(({ second }) => second === detection);
  if (pairs.length === 0) return null;
  const alone = aloneSentence(study, study.onAttacks, detection, "all the attacks");
  return section("pairs", "What it adds to another product", [
    alone !== null && paragraph(alone),
    ...pairBlocks(study, pairs, "Each pair, on all attacks, with no assistant"),
  ]);
}

export function productPage(study: StudyView, detection: DetectionAggregate): Page {
  const [name, path, shown] = [study.nameOf(detection), subjectPage(detection), [...study.refusal, detection]];
  const recall = overallRecall(detection);
  const caught =
    scanErrorsOf(detection) < recall.total
      ? `Over all families it caught ${formatRate(recall)} of the attacks.`
      : "No attack has a scan result.";
  return {
    path,
    title: `Product ${name} in ${study.corpusId}`,
    description: `What ${name} catches by attack family, what that adds to each assistant, and its false alarms. Study ${study.corpusId}.`,
    eyebrow: studyTrail(study, "Product"),
    heading: name,
    opening: present([
      lede(sentences(caught, alarmSentence(detection))),
      study.refusal.length === 0 && paragraph(NO_ASSISTANT),
      notices([...sourceNotices(study, shown), ...productNotices(study, detection)]),
    ]),
    sections: present([
      ...study.refusal.map((refusal) => assistantSection(study, refusal, detection)),
      acrossSection(study, detection),
      section("recall", "The product alone", [recallTable(study, detection)]),
      rivalsSection(study, detection),
      section("method", "How it was measured", [facts(productFacts(study, detection)), ...citedMethod([detection])]),
    ]),
    footer: studyFooter(study, shown, path),
    rows: study.refusal.flatMap((refusal) => study.ofPair(refusal, detection)).map(({ row }) => row),
  };
}
