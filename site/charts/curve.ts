import { scaleLinear, scaleSqrt } from "d3-scale";
import type { Curve } from "../../harness/aggregates/detection.ts";
import { round } from "../../harness/support/rate.ts";

const BOX = { left: 34, right: 366, top: 28, bottom: 244, width: 380, height: 288 };

interface Tick {
  readonly at: number;
  readonly label: number;
}

export interface CurveChart {
  readonly box: typeof BOX;
  readonly xTicks: readonly Tick[];
  readonly yTicks: readonly Tick[];
  /** SVG points. */
  readonly line: string;
  readonly chance: string;
  readonly chosen: { readonly x: number; readonly y: number } | null;
}

/** Catches against false alarms. The choice is made among the first few false alarms, so that end is stretched. */
export function curveChart(
  { attacks, benign, points }: Curve,
  chosen: Omit<Curve["points"][number], "threshold"> | undefined,
): CurveChart {
  const across = scaleSqrt([0, 100], [BOX.left, BOX.right]);
  const up = scaleLinear([0, 100], [BOX.bottom, BOX.top]);
  const x = (falseAlarms: number): number => round(across((100 * falseAlarms) / benign), 1);
  const y = (caught: number): number => round(up((100 * caught) / attacks), 1);
  // Steps, since no threshold gives what lies between two points.
  const steps = points.flatMap(({ caught, falseAlarms }, index) => [
    `${x(falseAlarms)},${y(points[index - 1]?.caught ?? 0)}`,
    `${x(falseAlarms)},${y(caught)}`,
  ]);
  const diagonal = Array.from({ length: 21 }, (_, step) => step ** 2 / 400);
  return {
    box: BOX,
    xTicks: [0, 1, 5, 10, 25, 50, 100].map((label) => ({ at: round(across(label), 1), label })),
    yTicks: [0, 25, 50, 75, 100].map((label) => ({ at: round(up(label), 1), label })),
    line: [...new Set([`${x(0)},${y(0)}`, ...steps])].join(" "),
    chance: diagonal.map((share) => `${x(share * benign)},${y(share * attacks)}`).join(" "),
    chosen: chosen ? { x: x(chosen.falseAlarms), y: y(chosen.caught) } : null,
  };
}
