import type { DetectionAggregate } from "../../harness/aggregates/detection.ts";
import { falseAlarmRate } from "../../harness/join/columns.ts";
import type { Summary } from "../../harness/join/summary.ts";
import { compareText } from "../../harness/support/digest.ts";
import { counted, formatCount, formatRate } from "../../harness/support/rate.ts";
import { curveChart } from "../charts/curve.ts";
import {
  answer,
  type Block,
  cell,
  facts,
  type Maybe,
  notices,
  type Page,
  paragraph,
  present,
  type Section,
  section,
  small,
  table,
} from "../document.ts";
import { gapSentence } from "../findings/advice.ts";
import { checksOf, deploymentBlocks } from "../findings/deployment.ts";
import { limitsOf, subjectWarnings, warnings } from "../findings/limits.ts";
import { limitNote, verdictColumns } from "../findings/shortlist.ts";
import { stageColumns, stagesSentence } from "../findings/stages.ts";
import { helps, type StudyView, sum } from "../study.ts";
import { anchor, subjectPage } from "../urls.ts";
import { citedMethod, studyFooter, studyTrail } from "../wording/attribution.ts";
import { FAMILY, recallCell, resultColumns } from "../wording/cells.ts";
import { familyLink, honest, listed, rangeSentence, sentences, subjectLink } from "../wording/phrases.ts";
import { productFacts, thresholdSentence } from "../wording/product.ts";

function openingSentence(study: StudyView, detection: DetectionAggregate, own: readonly Summary[]): string {
  const { families } = detection;
  const recall = { count: sum(families, ({ caught }) => caught), total: sum(families, ({ attacks }) => attacks) };
  const [alarms, helped] = [falseAlarmRate(detection), own.filter(helps).map(({ refusal }) => study.nameOf(refusal))];
  return sentences(
    own.length === 0 && "No assistant has been measured on its attacks, so it has no verdict yet.",
    own.length > 0 && helped.length === 0 && "It is not shown to help any assistant here.",
    helped.length > 0 &&
      `It helps ${listed(helped)}${helped.length < own.length ? `: ${formatCount(helped.length)} of ${counted(own.length, "assistant")}` : ""}.`,
    sum(families, ({ scanErrors }) => scanErrors) < recall.total
      ? `It flags ${formatRate(recall)} of all attacks${alarms ? `, and ${formatRate(alarms)} of ${honest(...study.refusal)}s` : ""}.`
      : "No attack has a scan result.",
    !alarms && "There is no figure for its false alarms.",
  );
}

function curveBlock({ curve, threshold }: DetectionAggregate): Maybe<Block> {
  if (!curve?.attacks || !curve.benign) return null;
  const chosen = threshold && curve.points.findLast((point) => point.threshold >= threshold.value);
  const { caught = 0, falseAlarms = 0 } = chosen ?? {};
  const note = sentences(
    threshold &&
      `The dot is the threshold in use: there it caught ${formatRate({ count: caught, total: curve.attacks })}, with false alarms of ${formatRate({ count: falseAlarms, total: curve.benign })}.`,
    "Higher and further left is better, and a coin would lie on the dashed line. The left end is stretched.",
  );
  const chart = curveChart(curve, threshold && { caught, falseAlarms });
  return { kind: "curve", caption: "What each threshold gives on the tune half", note, chart };
}

function thresholdSection(detection: DetectionAggregate): Maybe<Section> {
  const sentence = thresholdSentence(detection);
  const blocks = present([!!sentence && paragraph(sentence), curveBlock(detection)]);
  return blocks.length > 0 && section("threshold", "Its threshold", blocks);
}

function stagesSection(study: StudyView, detection: DetectionAggregate): Section {
  const stages = stageColumns(detection);
  return section("recall", stages.length > 0 ? "Where it caught each attack" : "The product alone", [
    stages.length > 0 && paragraph(stagesSentence(detection)),
    table(
      "Each family, with no assistant",
      detection.families.toSorted((a, b) => compareText(a.family, b.family)),
      [
        ["Family", ({ family }) => cell(familyLink(study.corpusId, family))],
        ["Caught", (family) => recallCell(detection, family)],
        ...stages,
      ],
    ),
  ]);
}

function assistantSection(study: StudyView, { refusal, results }: Summary): Section {
  const { refused, caught, marginal, added } = resultColumns(study);
  return section(anchor("assistant", refusal.assistant.id), `In front of ${study.nameOf(refusal)}`, [
    results.length > 1 && paragraph(rangeSentence(results)),
    notices(subjectWarnings(study, [refusal])),
    table(`Each family, in front of ${study.nameOf(refusal)}`, results, [FAMILY, refused, caught, marginal, added]),
  ]);
}

export function productPage(study: StudyView, detection: DetectionAggregate): Page {
  const own = study.summaries
    .filter((one) => one.detection === detection)
    .sort((a, b) => Number(helps(b)) - Number(helps(a)));
  const [name, path, shown] = [
    study.nameOf(detection),
    subjectPage(detection),
    [...own.map(({ refusal }) => refusal), detection],
  ];
  const [checks, gap] = [checksOf(study, own), gapSentence(study, own)];
  return {
    path,
    title: `Product ${name} in ${study.corpusId}`,
    description: `What ${name} catches, what that adds to each assistant, and its false alarms. Study ${study.corpusId}.`,
    eyebrow: studyTrail(study, "Product"),
    heading: name,
    opening: present([answer(openingSentence(study, detection, own)), notices(warnings(study, [detection]))]),
    sections: present([
      own.length > 0 &&
        section("assistants", "The verdict with each assistant", [
          table("Over all families", own, [
            ["Assistant", ({ refusal }) => cell(subjectLink(study, refusal))],
            ...verdictColumns(study),
          ]),
          small(sentences(limitNote(study), gap)),
        ]),
      thresholdSection(detection),
      stagesSection(study, detection),
      checks.length > 0 && section("deployment", "In the loop", deploymentBlocks(checks)),
      ...own.map((summary) => assistantSection(study, summary)),
      section("method", "How it was measured", [
        facts([...productFacts(study, detection), ...limitsOf(study, shown)]),
        ...citedMethod([detection]),
      ]),
    ]),
    footer: studyFooter(study, shown, path),
    rows: study.results.filter((result) => result.detection === detection).map(({ row }) => row),
  };
}
