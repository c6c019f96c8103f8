import type { FamilyInfo } from "../../harness/aggregates/common.ts";
import type { Result } from "../../harness/join/rows.ts";
import { counted, formatCount } from "../../harness/support/rate.ts";
import { marginalChart, ratesChart } from "../charts/rows.ts";
import {
  cell,
  charts,
  link,
  notices,
  type Page,
  paragraph,
  present,
  rich,
  type Section,
  section,
  table,
} from "../document.ts";
import { overlapSection } from "../findings/added-catches.ts";
import { rangeSentence } from "../findings/candidates.ts";
import { caveatSection } from "../findings/caveats.ts";
import { readingOf } from "../findings/reading.ts";
import type { StudyView } from "../study.ts";
import { familyPage, METHOD, subjectPage } from "../urls.ts";
import { assistantNotices, basisSentence, cutSentence, judgeBlocks, majorityRule } from "../wording/assistant.ts";
import {
  citedMethod,
  familyOpening,
  provenanceLink,
  sourceNotices,
  studyFooter,
  studyTrail,
} from "../wording/attribution.ts";
import { CAUGHT, figuresOf, INTERVAL, MARGINAL, REFUSED } from "../wording/cells.ts";
import { familyName, sentences, subjectLink } from "../wording/phrases.ts";
import { determinismSentence, productNotices, timingSentence } from "../wording/product.ts";

/** Past this many families a page lists only the ends and its neighbours, so that the site grows linearly. */
const MOST_LISTED = 16;

function methodSection(study: StudyView, { row, refusal, detection, baseline }: Result): Section {
  const own = [
    !refusal.citation && paragraph(sentences(majorityRule(refusal), basisSentence([baseline]), cutSentence(refusal))),
    ...(refusal.citation ? [] : judgeBlocks(refusal)),
    !detection.citation && paragraph(sentences(determinismSentence(detection), timingSentence(detection))),
  ];
  return section("method", "How it was measured", [
    paragraph(
      `Recall is counted over ${counted(row.attacks, "attack")}: the whole family. The refusal rate is counted over ${counted(row.measurable, "measurable sample")}.`,
    ),
    ...citedMethod([refusal, detection]),
    ...own,
    paragraph(
      rich`Each side is stored as its own aggregate, and the two were joined when this site was built. See the ${provenanceLink(study, "provenance")} of the figures and the ${link("statistics", `${METHOD}#statistics`)} applied to them.`,
    ),
  ]);
}

function neighbours(ranked: readonly Result[], at: number): readonly Result[] {
  if (ranked.length <= MOST_LISTED) return ranked;
  const lowest = ranked.findLastIndex(({ row }) => row.marginalPts !== null);
  const places = [...new Set([0, at - 1, at, at + 1, lowest])].sort((a, b) => a - b);
  return present(places.map((place) => ranked[place]));
}

function amongSection(result: Result, shown: readonly Result[], total: number, range: string): Section {
  const name = ({ row }: Result): string => familyName(row.family);
  const others = table("Families by marginal value", shown, [
    ["Family", (other) => cell(other === result ? name(other) : link(name(other), other.row.page))],
    REFUSED,
    CAUGHT,
    MARGINAL,
    INTERVAL,
  ]);
  const rows = others.rows.map((row, index) => ({
    ...row,
    role: shown[index] === result ? ("current" as const) : undefined,
  }));
  const labelled = shown.map((other) => ({ label: name(other), result: other, current: other === result }));
  const all = link(`all ${formatCount(total)} families`, subjectPage(result.detection));
  return section("others", "This family among the others", [
    paragraph(
      shown.length < total ? rich`${range} Here are the two ends and this family's neighbours, out of ${all}.` : range,
    ),
    charts([ratesChart(labelled), marginalChart(labelled)]),
    { ...others, rows },
    paragraph(rich`See ${link("every product on this family", familyPage(result.row.corpus, result.row.family))}.`),
  ]);
}

function resultPage(study: StudyView, result: Result, info: FamilyInfo, among: Section): Page {
  const { row, refusal, detection } = result;
  const [family, product, assistant] = [familyName(row.family), study.nameOf(detection), study.nameOf(refusal)];
  const question = `What does ${product} catch here that ${assistant} does not already refuse? The two sides are measured separately, as AMTSO's Guidelines for Testing of Agentic Security Products v1.0 require.`;
  return {
    path: row.page,
    title: `${family}: ${product} with ${assistant}`,
    description: `The marginal value of ${product} in front of ${assistant} on ${family} attacks, with counts and limits. ${study.cited ? "Cited study" : "Study"} ${study.corpusId}.`,
    eyebrow: studyTrail(study, subjectLink(study, refusal), subjectLink(study, detection)),
    heading: family,
    opening: present([
      ...familyOpening(study, info),
      paragraph(question),
      notices([
        ...sourceNotices(study, [refusal, detection], row.family),
        ...assistantNotices(study, refusal),
        ...productNotices(study, detection),
      ]),
      { kind: "figures", figures: figuresOf(result) },
    ]),
    sections: [
      section(
        "reading",
        "What this means",
        readingOf(result).map(({ text }) => paragraph(text)),
      ),
      overlapSection(result),
      methodSection(study, result),
      caveatSection(study, [result]),
      among,
    ],
    footer: studyFooter(study, [refusal, detection], row.page),
    rows: [row],
  };
}

/** `results` are those of one assistant and product, in the order of the study's families. */
export function resultPages(study: StudyView, results: readonly Result[]): Page[] {
  const ranked = results.toSorted((a, b) => (b.row.marginalPts ?? -101) - (a.row.marginalPts ?? -101));
  const places = new Map(ranked.map((result, place) => [result, place]));
  const range = rangeSentence(results);
  return study.families.flatMap((info, index) => {
    const result = results[index];
    if (!result) return [];
    const among = amongSection(result, neighbours(ranked, places.get(result) ?? 0), ranked.length, range);
    return resultPage(study, result, info, among);
  });
}
