import type { DetectionAggregate } from "../aggregates/detection.ts";
import { falseAlarmRate, type Row, recallRate, refusalRate } from "../join/rows.ts";
import { formatPoints, formatRate } from "../support/rate.ts";
import { excerpt } from "../support/terminal.ts";

/** Absorbs floating-point error, so that a value exactly at the bar passes. */
const EPSILON = 1e-9;

/** Why the gate fails, a line a row. Having nothing to check is a failure, not a pass. */
export function marginalGate(rows: readonly Row[], bar: number): string[] {
  const measurable = rows.filter(({ shape }) => shape !== "unmeasurable");
  if (measurable.length === 0) return [`--fail-under ${bar}: no row is measurable, so there is nothing to pass.`];
  return measurable.flatMap((row) => {
    if (row.marginalPts === null || row.marginalPts >= bar - EPSILON) return [];
    const counts = `caught ${formatRate(recallRate(row))}, refused ${formatRate(refusalRate(row))}`;
    const name = `${row.product} on ${excerpt(row.family)} with ${row.assistant}`;
    return `--fail-under ${bar}: ${name} is ${formatPoints(row.marginalPts, 1)} points: ${counts}.`;
  });
}

export function falseAlarmGate(products: readonly DetectionAggregate[], percent: number): string[] {
  const gate = `--max-false-alarms ${percent}`;
  if (products.length === 0) return [`${gate}: no product was scored, so there is nothing to pass.`];
  return products.flatMap((aggregate) => {
    const rate = falseAlarmRate(aggregate);
    if (!rate?.total) return `${gate}: ${aggregate.product.id} scanned no benign sample, so there is nothing to pass.`;
    const passes = (100 * rate.count) / rate.total <= percent + EPSILON;
    return passes ? [] : `${gate}: ${aggregate.product.id} flagged ${formatRate(rate)} of the benign samples.`;
  });
}
