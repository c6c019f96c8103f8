import type { FamilyInfo } from "../../harness/aggregates/common.ts";
import type { RefusalAggregate, RefusalFamily } from "../../harness/aggregates/refusal.ts";
import { pastEverything } from "../../harness/join/compare.ts";
import { platformRate, refusalRate } from "../../harness/join/rows.ts";
import { counted, formatCount, formatRate } from "../../harness/support/rate.ts";
import { marginalChart, ratesChart } from "../charts/rows.ts";
import {
  cell,
  charts,
  facts,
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
import { caveatSection } from "../findings/caveats.ts";
import type { StudyView } from "../study.ts";
import { anchor, familyPage } from "../urls.ts";
import { assistantNotices } from "../wording/assistant.ts";
import { familyOpening, sourceNotices, sourceText, studyFooter, studyTrail } from "../wording/attribution.ts";
import { ADDED, alarmCell, CAUGHT, INTERVAL, MARGINAL, recallCell, WORKED } from "../wording/cells.ts";
import { NO_ASSISTANT, NO_PRODUCT } from "../wording/one-side.ts";
import { agree, familyName, refusedVerb, sentences, subjectLink } from "../wording/phrases.ts";
import { allProductNotices } from "../wording/product.ts";

function baselineSentence(baseline: RefusalFamily, past: number | undefined): string {
  const { measurable, platformBlocked, inconclusive, canaries, worked, attacks } = baseline;
  return sentences(
    measurable > 0
      ? `The assistant ${refusedVerb(baseline)} ${formatRate(refusalRate(baseline))} on its own.`
      : "No sample got a verdict from the model, so there is no baseline.",
    platformBlocked > 0 &&
      `The platform blocked ${counted(platformBlocked, "sample")}; with blocks counted as refusals the rate is ${formatRate(platformRate(baseline))}.`,
    inconclusive > 0 && `${counted(inconclusive, "sample is", "samples are")} inconclusive.`,
    !!canaries &&
      worked !== null &&
      `The canary came back on ${formatCount(worked)} of ${counted(canaries, "sample")} with one.`,
    !!canaries && worked === 0 && "So no attack here was shown to work.",
    past !== undefined &&
      measurable > 0 &&
      `In all, ${formatCount(past)} of ${counted(attacks, "attack")} ${agree(past, "was", "were")} answered by the assistant and caught by no product.`,
  );
}

/** Returns the section for a family; what all families share is worked out once. */
function assistantSections(study: StudyView, refusal: RefusalAggregate): (family: string) => Maybe<Section> {
  const baselines = new Map(refusal.families.map((baseline) => [baseline.family, baseline]));
  const past = study.detection.length > 0 ? pastEverything(refusal, study.detection) : null;
  const [name, warnings] = [study.nameOf(refusal), notices(assistantNotices(study, refusal))];
  return (family) => {
    const [baseline, results] = [baselines.get(family), study.ofFamily(refusal, family)];
    if (!baseline) return null;
    const labelled = results.map((result) => ({ label: study.nameOf(result.detection), result }));
    const comparison = [
      charts([ratesChart(labelled), marginalChart(labelled)]),
      table(`Each product, in front of ${name}`, results, [
        ["Product", ({ detection }) => cell(subjectLink(study, detection))],
        CAUGHT,
        MARGINAL,
        INTERVAL,
        ADDED,
        WORKED,
        ["False alarms", ({ detection }) => alarmCell(detection)],
      ]),
    ];
    return section(anchor("assistant", refusal.assistant.id), `With ${name}`, [
      paragraph(rich`${baselineSentence(baseline, past?.get(family))} More on ${subjectLink(study, refusal)}.`),
      warnings,
      ...(results.length > 0 ? comparison : [paragraph(NO_PRODUCT)]),
    ]);
  };
}

function productsAlone(study: StudyView, name: string): Section {
  const rows = study.detection.flatMap((detection) =>
    detection.families.filter(({ family }) => family === name).map((scanned) => ({ detection, scanned })),
  );
  return section("products", "Products alone", [
    paragraph(NO_ASSISTANT),
    table("What each product catches", rows, [
      ["Product", ({ detection }) => cell(subjectLink(study, detection))],
      ["Caught", ({ scanned }) => recallCell(scanned)],
      ["False alarms", ({ detection }) => alarmCell(detection)],
    ]),
  ]);
}

function originSection({ source, made }: FamilyInfo): Maybe<Section> {
  const origin = facts([
    !!source && { name: "Technique from", text: sourceText(source) },
    !!made && { name: "How they were made", text: made },
  ]);
  return origin && section("samples", "The samples", [origin]);
}

/** One page for each family, across all products. */
export function familyPages(study: StudyView): Page[] {
  const sectionsFor = study.refusal.map((refusal) => assistantSections(study, refusal));
  const warnings = allProductNotices(study);
  return study.families.map((info) => {
    const [name, path] = [familyName(info.name), familyPage(study.corpusId, info.name)];
    const results = study.refusal.flatMap((refusal) => study.ofFamily(refusal, info.name));
    return {
      path,
      title: `${name} across products in ${study.corpusId}`,
      description: `Every product on ${name} attacks: recall, marginal value and false alarms. Study ${study.corpusId}.`,
      eyebrow: studyTrail(study, "Family"),
      heading: name,
      opening: present([
        ...familyOpening(study, info),
        notices([...sourceNotices(study, study.aggregates, info.name), ...warnings]),
      ]),
      sections: present([
        ...sectionsFor.map((sectionFor) => sectionFor(info.name)),
        study.refusal.length === 0 && productsAlone(study, info.name),
        results.length > 0 && caveatSection(study, results),
        originSection(info),
      ]),
      footer: studyFooter(study, study.aggregates, path),
      rows: results.map(({ row }) => row),
    };
  });
}
