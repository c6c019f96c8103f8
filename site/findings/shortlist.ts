import type { DetectionAggregate } from "../../harness/aggregates/detection.ts";
import type { RefusalAggregate } from "../../harness/aggregates/refusal.ts";
import { isChance, isIndiscriminate } from "../../harness/join/alarms.ts";
import { formatCounts } from "../../harness/join/format.ts";
import { falseAlarmRate } from "../../harness/join/rows.ts";
import { counted, formatRate } from "../../harness/support/rate.ts";
import { scatterChart } from "../charts/scatter.ts";
import {
  type Block,
  type Cell,
  type Column,
  cell,
  charts,
  facts,
  joinText,
  link,
  type Maybe,
  muted,
  present,
  rich,
  small,
  type Table,
  table,
} from "../document.ts";
import { type StudyView, sum } from "../study.ts";
import { alarmCell, matrixCell, refusalCell } from "../wording/cells.ts";
import { term } from "../wording/glossary.ts";
import { familyLink, familyList, familyName, subjectLink } from "../wording/phrases.ts";
import { milliseconds, overallRecall, scanErrorsOf } from "../wording/product.ts";
import { answerOf } from "./advice.ts";
import type { Candidate } from "./candidates.ts";

/** More would not fit a printed page. */
const PRODUCTS_A_TABLE = 5;

export function productCell(study: StudyView, detection: DetectionAggregate): Cell {
  const { version } = detection.product;
  return cell(subjectLink(study, detection), !!version && `version ${version}`);
}

export function timingCell({ timing }: DetectionAggregate): Cell | null {
  return timing && cell(`${milliseconds(timing.medianMs)} median`, `${milliseconds(timing.p95Ms)} at p95`);
}

export function overallRecallCell(detection: DetectionAggregate): Cell {
  const [recall, errors] = [overallRecall(detection), scanErrorsOf(detection)];
  const failed = errors > 0 && `${counted(errors, "scan")} failed`;
  return errors === recall.total ? muted("no scan result", failed) : cell(formatRate(recall), failed);
}

function gainsCell({ gains, shortfalls, detection }: Candidate): Cell {
  const behind = shortfalls.length > 0 && `assistant ahead on ${counted(shortfalls.length, "family", "families")}`;
  if (gains.length === 0) return muted("none", behind);
  const links = gains.map(({ row }) => link(familyName(row.family), row.page));
  const guessed = gains.filter(isChance).map(({ row }) => row.family);
  const warning = isIndiscriminate(detection)
    ? "but it flags ordinary requests too"
    : guessed.length > 0 && `but no better than chance on ${familyList(guessed)}`;
  return cell(joinText(links, ", "), warning, behind);
}

function addedCell({ added, results }: Candidate): Cell | null {
  const worked = sum(results, ({ row }) => row.worked);
  const proved = { count: sum(results, ({ row }) => row.workedCaught), total: worked };
  return added && cell(formatRate(added), worked > 0 && `proved attacks: ${formatCounts(proved)}`);
}

export function shortlistBlocks(study: StudyView, candidates: readonly Candidate[]): Block[] {
  const known = candidates.some(({ added }) => added);
  return present([
    {
      ...table("Each product's gains and their cost", candidates, [
        ["Product", ({ detection }) => productCell(study, detection)],
        ["Supported gain on", gainsCell],
        ["Added catches", addedCell],
        ["False alarms", ({ detection }) => alarmCell(detection)],
        ["Scan time", ({ detection }) => timingCell(detection)],
      ]),
      layout: "cards",
    },
    known &&
      small(
        rich`${term("added-catches", "Added catches")} are counted over the attacks that the assistant answered. A proved attack is one whose ${term("canary")} came back. ${term("false-alarm", "False alarms")} are counted over benign requests.`,
      ),
  ]);
}

/** The answer in words, beside the chart of added catches against false alarms. */
export function answerBlock(
  study: StudyView,
  refusal: RefusalAggregate,
  candidates: readonly Candidate[],
): Maybe<Block> {
  const marks = candidates.flatMap(({ name, added, detection }) => {
    const alarms = falseAlarmRate(detection);
    return added && alarms ? [{ label: name, x: alarms, y: added }] : [];
  });
  return charts([marks.length > 0 && scatterChart(marks)], facts(answerOf(study, refusal, candidates)));
}

function matrixTable(study: StudyView, some: readonly Candidate[], caption: string): Table {
  const rows = (some[0]?.results ?? []).map(({ baseline }, index) => ({ baseline, index }));
  const column = ({ detection, results }: Candidate): Column<(typeof rows)[number]> => [
    subjectLink(study, detection),
    ({ index }) => (results[index] ? matrixCell(results[index]) : null),
  ];
  const matrix = table(caption, rows, [
    ["Family", ({ baseline }) => cell(familyLink(study.corpusId, baseline.family))],
    ["Assistant refused", ({ baseline }) => refusalCell(baseline)],
    ...some.map(column),
  ]);
  const alarms = [cell("False alarms"), muted("not applicable"), ...some.map(({ detection }) => alarmCell(detection))];
  return { ...matrix, rows: [...matrix.rows, { cells: alarms, role: "total" }] };
}

/** Products by families. */
export function matrixBlocks(study: StudyView, candidates: readonly Candidate[]): Block[] {
  const parts = Math.ceil(candidates.length / PRODUCTS_A_TABLE);
  const tables = Array.from({ length: parts }, (_, part) => {
    const some = candidates.slice(part * PRODUCTS_A_TABLE, (part + 1) * PRODUCTS_A_TABLE);
    return matrixTable(study, some, `Marginal value in points${parts > 1 ? `, table ${part + 1} of ${parts}` : ""}`);
  });
  const key = rich`${term("marginal-value", "Marginal value")} is the share that the product caught less the share that the assistant refused. Rely only on a ${term("supported")} value. A negative one does not mean that the product does harm. Each value links to its own page.`;
  return [small(key), ...tables];
}
