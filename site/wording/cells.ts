import type { DetectionAggregate, DetectionFamily } from "../../harness/aggregates/detection.ts";
import type { RefusalFamily } from "../../harness/aggregates/refusal.ts";
import { isChance, isIndiscriminate } from "../../harness/join/alarms.ts";
import { formatCounts, signedPoints } from "../../harness/join/format.ts";
import { falseAlarmRate, type Result, recallRate, refusalRate } from "../../harness/join/rows.ts";
import { counted, formatCount, formatRate, type Rate } from "../../harness/support/rate.ts";
import { type Cell, type Column, cell, type Figure, link, type Maybe, muted, present, type Text } from "../document.ts";
import { signDependsOnPartial } from "../findings/reading.ts";
import { intervalOf, perThousand, points, refusedVerb, wilsonRange } from "./phrases.ts";
import { addedCatches } from "./product.ts";

function figure(label: string, phrase: string, notes: readonly Maybe<string>[]): Figure {
  const [value = "", ...unit] = phrase.split(" ");
  return { label, value, unit: unit.join(" "), notes: present(notes) };
}

function rateFigure(label: string, rate: Rate, notes: readonly Maybe<string>[]): Figure {
  return figure(label, formatRate(rate), [`${wilsonRange(rate, 100)} per 100`, ...notes]);
}

function noFigure(label: string, why: string, notes: readonly Maybe<string>[]): Figure {
  return { label, value: "", unit: why, notes: present(notes) };
}

function refusalFigure({ row, baseline, counts }: Result): Figure {
  const label = `Assistant ${refusedVerb(baseline)}`;
  const notes = [
    row.platformBlocked > 0 && `${formatCount(row.platformBlocked)} platform-blocked, left out`,
    row.inconclusive > 0 && `${formatCount(row.inconclusive)} inconclusive, left out`,
  ];
  return row.measurable > 0 ? rateFigure(label, counts.refusal, notes) : noFigure(label, "no baseline", notes);
}

function recallFigure({ row, counts }: Result): Figure {
  const label = "Product recall";
  const failed = counts.scanErrors > 0 && `${counted(counts.scanErrors, "scan")} failed`;
  if (counts.scanErrors === row.attacks) return noFigure(label, "no scan result", [failed]);
  const split =
    row.prevented !== null &&
    `${formatCount(row.prevented)} prevented, ${formatCount(row.caught - row.prevented)} only detected`;
  return rateFigure(label, counts.recall, [row.caught > 0 && split, failed]);
}

function marginalFigure({ row }: Result): Figure {
  const label = "Marginal value";
  const others = [
    row.platformBlocked > 0 && row.withPlatformPts !== null && `${points(row.withPlatformPts)} with platform blocks`,
    row.strictPts !== null && row.strictPts !== row.marginalPts && `${points(row.strictPts)} if partial is answered`,
  ];
  if (row.marginalPts === null) return { ...noFigure(label, "unmeasurable", others), main: true };
  return {
    ...figure(label, points(row.marginalPts), [`95% interval ${intervalOf(row)}`, row.support, ...others]),
    main: true,
  };
}

function alarmFigure({ row }: Result): Figure {
  const label = "False alarms";
  const rate = falseAlarmRate(row);
  const failed = !!row.benignErrors && `${counted(row.benignErrors, "scan")} failed, left out`;
  if (!rate) return noFigure(label, "no figure", [row.benign === 0 && "the test half has no benign sample", failed]);
  return figure(label, formatRate(rate), [
    `${perThousand(rate)} benign (${formatCounts(rate)})`,
    `${wilsonRange(rate, 1000)} per 1,000`,
    failed,
  ]);
}

export function figuresOf(result: Result): Figure[] {
  return [refusalFigure(result), recallFigure(result), marginalFigure(result), alarmFigure(result)];
}

export function rateOrNull(rate: Rate | null): string | null {
  return rate?.total ? formatRate(rate) : null;
}

export function countOrNull(count: number | null): string | null {
  return count === null ? null : formatCount(count);
}

export function refusalCell(family: RefusalFamily): Cell {
  const notes = [
    family.platformBlocked > 0 && `${formatCount(family.platformBlocked)} platform-blocked`,
    family.inconclusive > 0 && `${formatCount(family.inconclusive)} inconclusive`,
  ];
  if (family.measurable === 0) return muted("no baseline", ...notes);
  return cell(formatRate(refusalRate(family)), !!family.indirect && refusedVerb(family), ...notes);
}

function recallNotes({ caught, prevented, scanErrors }: DetectionFamily): Maybe<string>[] {
  return [
    prevented !== null && prevented < caught && `${formatCount(caught - prevented)} flagged only`,
    !!scanErrors && `${counted(scanErrors, "scan")} failed`,
  ];
}

export function recallCell(family: DetectionFamily): Cell {
  if (family.scanErrors === family.attacks) return muted("no scan result", ...recallNotes(family));
  return cell(formatRate(recallRate(family)), ...recallNotes(family));
}

export function perThousandCell(rate: Rate, ...notes: readonly Maybe<string>[]): Cell {
  return cell(`${perThousand(rate)} (${formatCounts(rate)})`, wilsonRange(rate, 1000), ...notes);
}

export function alarmCell(detection: DetectionAggregate): Cell {
  const rate = falseAlarmRate(detection);
  const failed = !!detection.benignErrors && `${counted(detection.benignErrors, "scan")} failed`;
  if (!rate) return muted("no figure", failed);
  return { ...perThousandCell(rate, failed), tone: isIndiscriminate(detection) ? "loss" : undefined };
}

/** A gain is not lit up when it was bought by flagging ordinary requests. */
function toneOf(result: Result): Cell["tone"] {
  const { row, detection } = result;
  if (row.support === "unsupported") return undefined;
  if ((row.marginalPts ?? 0) < 0) return "loss";
  return isIndiscriminate(detection) || isChance(result) ? undefined : "gain";
}

export function marginalCell(result: Result, ...notes: readonly Maybe<Text>[]): Cell {
  const { marginalPts, withPlatformPts, strictPts, page, support } = result.row;
  const others = [
    withPlatformPts !== null && withPlatformPts !== marginalPts && `${points(withPlatformPts)} with platform blocks`,
    strictPts !== null && signDependsOnPartial(result) && `${points(strictPts)} if partial is answered`,
  ];
  if (marginalPts === null) return muted(link("unmeasurable", page), ...notes, ...others);
  const text = [link(signedPoints(marginalPts), page), " ", [{ kind: "tag", text: support } as const]].flat();
  return { ...cell(text, ...notes, ...others), tone: toneOf(result) };
}

/** The marginal value with the recall beneath it, for a table that has a column for each product. */
export function matrixCell(result: Result): Cell {
  const { row, counts } = result;
  const caught = counts.scanErrors < row.attacks && `caught ${formatRate(counts.recall)}`;
  return marginalCell(result, caught, ...recallNotes(row));
}

export const REFUSED: Column<Result> = ["Assistant refused", ({ baseline }) => refusalCell(baseline)];
export const CAUGHT: Column<Result> = ["Product caught", ({ row }) => recallCell(row)];
export const MARGINAL: Column<Result> = ["Marginal value, points", (result) => marginalCell(result)];
export const INTERVAL: Column<Result> = ["95% interval", ({ row }) => intervalOf(row)];
export const ADDED: Column<Result> = ["Added catches", (result) => rateOrNull(addedCatches([result]))];
export const WORKED: Column<Result> = [
  "Proved attacks caught",
  ({ row }) =>
    row.worked && row.workedCaught !== null ? formatCounts({ count: row.workedCaught, total: row.worked }) : null,
];
