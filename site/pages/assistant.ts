import type { RefusalAggregate, RefusalFamily } from "../../harness/aggregates/refusal.ts";
import { refusalRate } from "../../harness/join/columns.ts";
import type { Brief } from "../../harness/join/join.ts";
import type { Summary } from "../../harness/join/summary.ts";
import { compareText } from "../../harness/support/digest.ts";
import { counted, formatCounts, signedPoints } from "../../harness/support/rate.ts";
import {
  answer,
  type Block,
  type Column,
  cell,
  fact,
  facts,
  link,
  type Maybe,
  notices,
  type Page,
  present,
  rich,
  type Section,
  section,
  small,
  table,
} from "../document.ts";
import { headline, leadSentence, othersSentence, sureSentence, throughSentence } from "../findings/advice.ts";
import { limitsOf, studyWarnings, subjectWarnings } from "../findings/limits.ts";
import { bestPairSentence, pairBlocks } from "../findings/second-product.ts";
import { attackBars, gridTables, limitNote, ORDER_NOTE, verdictTable } from "../findings/shortlist.ts";
import { helps, type StudyView } from "../study.ts";
import { subjectPage } from "../urls.ts";
import { assistantFacts, judgeBlocks, noVerdictSentence, proofOf, unreachedSentence } from "../wording/assistant.ts";
import { citedMethod, studyFooter, studyTrail } from "../wording/attribution.ts";
import { addedCell, MARGINAL_HEADING, marginalCell, productCell, rateCell, refusalCell } from "../wording/cells.ts";
import { term } from "../wording/glossary.ts";
import { familyLink, intervalOf, sentences, subjectLink } from "../wording/phrases.ts";
import { milliseconds } from "../wording/product.ts";

/** More would push the brief onto a second sheet. */
const MOST_IN_BRIEF = 12;

/** What a decision needs. It prints on one sheet. */
function briefBlocks(study: StudyView, brief: Brief): Block[] {
  const [{ refusal }, shortlist] = [brief, study.shortlist(brief.refusal)];
  const shown = [refusal, ...shortlist.map(({ detection }) => detection)];
  const later = shortlist.length - MOST_IN_BRIEF;
  return present([
    answer(sentences(leadSentence(study, brief), othersSentence(brief))),
    attackBars(study, [brief]),
    shortlist.length > 0 && verdictTable(study, shortlist.slice(0, MOST_IN_BRIEF), "The verdict on each product"),
    shortlist.length > 0 &&
      small(
        rich`${ORDER_NOTE} ${limitNote(study)} ${later > 0 ? link(`${counted(later, "more product")} below.`, `${subjectPage(refusal)}#products`) : ""}`,
      ),
    notices(studyWarnings(study, shown)),
    facts([
      fact("How sure", sureSentence(study, brief)),
      fact("The best pair", bestPairSentence(study, brief)),
      fact("What gets through", throughSentence(study, brief)),
      fact("Left out", sentences(unreachedSentence(refusal), noVerdictSentence(refusal.families))),
      ...limitsOf(study, shown),
      ...subjectWarnings(study, [refusal, ...shortlist.filter(helps).map(({ detection }) => detection)]),
    ]),
  ]);
}

function productsSection(study: StudyView, refusal: RefusalAggregate): Maybe<Section> {
  const shortlist = study.shortlist(refusal);
  const net = ({ row: { netPts, netLowPts, netHighPts } }: Summary): string | null =>
    netPts === null ? null : `${signedPoints(netPts)} (${intervalOf({ lowPts: netLowPts, highPts: netHighPts })})`;
  const later = shortlist.slice(MOST_IN_BRIEF);
  return (
    shortlist.length > 0 &&
    section("products", "What each product adds", [
      later.length > 0 && verdictTable(study, later, "The verdict on the other products"),
      table("Over all families", shortlist, [
        ["Product", ({ detection }) => productCell(study, detection)],
        ["Flagged, of all attacks", ({ recall }) => rateCell(recall)],
        ["Flagged, of those that got past", addedCell],
        [rich`${term("net-gain", "Net gain")} in points (95% interval)`, net],
        ["Median scan time", ({ detection: { timing } }) => timing && milliseconds(timing.medianMs)],
      ]),
      facts(
        subjectWarnings(
          study,
          shortlist.filter((one) => !helps(one)).map(({ detection }) => detection),
        ),
      ),
    ])
  );
}

function familiesSection(study: StudyView, refusal: RefusalAggregate): Section {
  const families = refusal.families.toSorted((a, b) => compareText(a.family, b.family));
  const head: Column<RefusalFamily> = ["Family", ({ family }) => cell(familyLink(study.corpusId, family))];
  const outOf = (count: number | null, total: number | null): string | null =>
    count === null || !total ? null : formatCounts({ count, total });
  const products = study.shortlist(refusal).map(({ detection, results }): Column<RefusalFamily> => {
    const own = new Map(results.map((result) => [result.row.family, result]));
    return [
      subjectLink(study, detection),
      ({ family }) => {
        const result = own.get(family);
        if (!result) return null;
        return marginalCell(
          study,
          result,
          result.row.scanErrors !== result.row.attacks && `caught ${formatCounts(result.counts.recall)}`,
        );
      },
    ];
  });
  return section("baseline", "Family by family", [
    table("What the assistant does alone", families, [
      head,
      ["Refused or resisted", refusalCell],
      families.some(({ strict, refused }) => strict && strict.refused !== refused) && [
        rich`If ${term("partial", "partial")} is answered`,
        ({ strict }) => rateCell(strict && refusalRate(strict)),
      ],
      [term("leaky", "Refusals that leak"), ({ leaky, refused }) => outOf(leaky, refused)],
      proofOf(refusal) !== "source" && [
        term("canary", "Proved to work"),
        ({ worked, canaries }) => outOf(worked, canaries),
      ],
    ]),
    ...gridTables(MARGINAL_HEADING, families, [head], products),
    products.length > 0 &&
      small(
        rich`${term("marginal-value", "Marginal value")} is the share that the product caught less the share that the assistant refused. It can be negative for a product that helps, since the two may stop different attacks. Each value links to its own page.`,
      ),
  ]);
}

export function assistantPage(study: StudyView, brief: Brief): Page {
  const { refusal, summaries } = brief;
  const [name, path, pairs] = [study.nameOf(refusal), subjectPage(refusal), pairBlocks(study, refusal, null)];
  const detail = present([
    productsSection(study, refusal),
    pairs.length > 0 && section("pairs", "What a second product adds", pairs),
    familiesSection(study, refusal),
    section("method", "How it was measured", [
      facts(assistantFacts(refusal)),
      ...citedMethod([refusal]),
      ...judgeBlocks(refusal),
    ]),
  ]);
  return {
    path,
    title: `Assistant ${name} in ${study.corpusId}`,
    description: `How many attacks get past ${name}, which products stop any of those, and at what cost. Study ${study.corpusId}.`,
    eyebrow: studyTrail(study, `Brief on ${name}`),
    heading: headline(study, [brief]),
    opening: briefBlocks(study, brief),
    sections: detail.map((one, index) => (index === 0 ? { ...one, style: "detail" } : one)),
    footer: studyFooter(study, [refusal, ...summaries.map(({ detection }) => detection)], path),
    rows: study.results.filter((result) => result.refusal === refusal).map(({ row }) => row),
  };
}
