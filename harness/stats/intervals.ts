import type { Rate } from "../support/rate.ts";
import { type ClusteredRate, effective, Z } from "./clusters.ts";

/** Proportions, not points. */
export interface Interval {
  readonly low: number;
  readonly high: number;
}

/** One rate less another, with its 95% interval, in points. */
export interface Difference {
  readonly pts: number;
  readonly lowPts: number;
  readonly highPts: number;
}

/** The samples with a result on both sides, by who stopped them. */
export interface PairedTable {
  readonly both: number;
  readonly productOnly: number;
  readonly assistantOnly: number;
  readonly neither: number;
}

export function tableTotal({ both, productOnly, assistantOnly, neither }: PairedTable): number {
  return both + productOnly + assistantOnly + neither;
}

/** Wilson's 95% interval. */
export function wilson({ count, total }: Rate): Interval {
  const centre = count + Z ** 2 / 2;
  const spread = Z * Math.sqrt((count * (total - count)) / total + Z ** 2 / 4);
  const scale = total + Z ** 2;
  return {
    low: count === 0 ? 0 : (centre - spread) / scale,
    high: count === total ? 1 : (centre + spread) / scale,
  };
}

/** A rate with its 95% interval, which respects related samples. With no samples it runs from 0 to 1. */
export interface BoundedRate extends ClusteredRate, Interval {}

export function bounded(rate: ClusteredRate): BoundedRate {
  return { ...rate, ...wilson(effective(rate, rate.inflation)) };
}

/** One rate less another, in points. Whole numbers are subtracted first, so equal rates give exactly 0. */
export function differencePts(first: Rate, second: Rate): number {
  return (100 * (first.count * second.total - second.count * first.total)) / (first.total * second.total);
}

/** The phi coefficient, with Newcombe's continuity correction. */
function phi(table: PairedTable): number {
  const { both: a, productOnly: b, assistantOnly: c, neither: d } = table;
  const margins = (a + b) * (c + d) * (a + c) * (b + d);
  if (margins === 0) return 0;
  const cross = a * d - b * c;
  return (cross > 0 ? Math.max(0, cross - tableTotal(table) / 2) : cross) / Math.sqrt(margins);
}

/** Newcombe's 95% interval for `first` less `second`. With no table the two rates count as independent. */
export function newcombe(first: Rate, second: Rate, table: PairedTable | null): Interval {
  const rho = table ? (phi(table) * tableTotal(table)) / Math.sqrt(first.total * second.total) : 0;
  const reach = (x: number, y: number): number => Math.sqrt(Math.max(0, x * x + y * y - 2 * rho * x * y));
  const [p1, p2] = [first.count / first.total, second.count / second.total];
  const [one, two] = [wilson(first), wilson(second)];
  return {
    low: p1 - p2 - reach(p1 - one.low, two.high - p2),
    high: p1 - p2 + reach(one.high - p1, p2 - two.low),
  };
}
