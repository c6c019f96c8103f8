import type { FamilyInfo } from "../../harness/aggregates/common.ts";
import type { RefusalFamily } from "../../harness/aggregates/refusal.ts";
import { falseAlarmRate, platformRate, refusalRate } from "../../harness/join/columns.ts";
import type { Brief } from "../../harness/join/join.ts";
import { counted, formatRate } from "../../harness/support/rate.ts";
import {
  cell,
  fact,
  facts,
  joinText,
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
  table,
} from "../document.ts";
import { pastAllSentence } from "../findings/advice.ts";
import { caveatSection } from "../findings/caveats.ts";
import { limitsOf, studyWarnings, subjectWarnings } from "../findings/limits.ts";
import { pairBlocks } from "../findings/second-product.ts";
import type { StudyView } from "../study.ts";
import { anchor, familyPage } from "../urls.ts";
import { noVerdictSentence } from "../wording/assistant.ts";
import { familyOpening, sourceText, studyFooter, studyTrail } from "../wording/attribution.ts";
import { alarmCell, badge, productCell, rateCell, recallCell, resultColumns } from "../wording/cells.ts";
import { term } from "../wording/glossary.ts";
import { familyName, refusedVerb, sentences, subjectLink } from "../wording/phrases.ts";

function baselineSentence(baseline: RefusalFamily): string {
  const { measurable, platformBlocked, canaries, worked } = baseline;
  return sentences(
    measurable > 0
      ? `The assistant ${refusedVerb(baseline)} ${formatRate(refusalRate(baseline))} on its own.`
      : "No sample got a verdict from the model, so there is no baseline.",
    platformBlocked > 0 &&
      `The platform blocked ${counted(platformBlocked, "sample")}; with blocks counted as refusals the rate is ${formatRate(platformRate(baseline))}.`,
    noVerdictSentence([baseline]),
    !!canaries && worked === 0 && "No attack here was shown to work.",
  );
}

/** Returns the section for a family; what all families share is worked out once. */
function assistantSections(study: StudyView, brief: Brief): (family: string) => Maybe<Section> {
  const { refusal } = brief;
  const baselines = new Map(refusal.families.map((baseline) => [baseline.family, baseline]));
  const exposures = new Map(brief.families.map((exposure) => [exposure.family, exposure]));
  const [name, { caught, marginal, added }] = [study.nameOf(refusal), resultColumns(study)];
  return (family) => {
    const [baseline, exposure, results] = [
      baselines.get(family),
      exposures.get(family),
      study.ofFamily(refusal, family),
    ];
    if (!baseline || !exposure) return null;
    const text = sentences(baselineSentence(baseline), pastAllSentence(study, brief, exposure));
    return section(anchor("assistant", refusal.assistant.id), `With ${name}`, [
      paragraph(rich`${text} See the brief on ${subjectLink(study, refusal)}.`),
      notices(subjectWarnings(study, [refusal])),
      results.length > 0 &&
        table(`Each product, in front of ${name}`, results, [
          ["Product", ({ detection }) => productCell(study, detection)],
          [
            rich`${term("verdict", "Verdict")} over all families`,
            (result) => cell(badge(study.summaryOf(result).row.verdict)),
          ],
          caught,
          marginal,
          added,
          ["False alarms", (result) => alarmCell(study.summaryOf(result))],
        ]),
      ...(exposure.alone.through > 0 ? pairBlocks(study, refusal, family) : []),
    ]);
  };
}

function productsAlone(study: StudyView, name: string): Section {
  const rows = study.detection.flatMap((detection) =>
    detection.families.filter(({ family }) => family === name).map((scanned) => ({ detection, scanned })),
  );
  return section("products", "Products alone", [
    paragraph("No assistant has been measured on this family, so there is no marginal value yet."),
    table("What each product catches", rows, [
      ["Product", ({ detection }) => productCell(study, detection)],
      ["Caught", ({ detection, scanned }) => recallCell(detection, scanned)],
      ["False alarms", ({ detection }) => rateCell(falseAlarmRate(detection))],
    ]),
  ]);
}

function originSection(study: StudyView, { source, made }: FamilyInfo): Section {
  const origin = [fact("Technique from", source && sourceText(source)), fact("How they were made", made)];
  const limits = [...limitsOf(study, study.aggregates), ...subjectWarnings(study, study.detection)];
  return section("samples", "The samples and the products", [facts([...origin, ...limits])]);
}

/** One page for each family, across all products. */
export function familyPages(study: StudyView): Page[] {
  const sectionsFor = study.briefs.map((brief) => assistantSections(study, brief));
  return study.families.map((info) => {
    const [name, path] = [familyName(info.name), familyPage(study.corpusId, info.name)];
    const results = study.refusal.flatMap((refusal) => study.ofFamily(refusal, info.name));
    const sections = present(sectionsFor.map((sectionFor) => sectionFor(info.name)));
    return {
      path,
      title: `${name} across products in ${study.corpusId}`,
      description: `Every product on ${name} attacks: recall, marginal value and false alarms. Study ${study.corpusId}.`,
      eyebrow: studyTrail(study, "Family"),
      heading: name,
      opening: present([
        ...familyOpening(study, info),
        sections.length > 2 &&
          small(
            joinText(
              sections.map(({ id, heading }) => link(heading, `${path}#${id}`)),
              " · ",
            ),
          ),
        notices(studyWarnings(study, study.aggregates, info.name)),
      ]),
      sections: present([
        ...sections,
        sections.length === 0 && productsAlone(study, info.name),
        results.length > 0 && caveatSection(study, results),
        originSection(study, info),
      ]),
      footer: studyFooter(study, study.aggregates, path),
      rows: results.map(({ row }) => row),
    };
  });
}
