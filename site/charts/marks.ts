// Pictures that sit beside their counts. Across is in hundredths of the width, and the words stay outside as HTML, so
// that no label is cut and text keeps its size on a phone.
import { type Rate, round } from "../../harness/support/rate.ts";

/** `gain` is kept for a product whose verdict is `helps`. */
export type Ink = "plain" | "gain" | "harm" | "blank";

export interface Segment {
  readonly ink: Ink;
  readonly from: number;
  readonly width: number;
}

export type Mark =
  | { readonly kind: "bar"; readonly segments: readonly Segment[] }
  | {
      readonly kind: "interval";
      readonly ink: Ink;
      readonly low: number;
      readonly at: number;
      readonly high: number;
    };

/** A count that is not 0 never vanishes. */
const THINNEST = 0.6;

/** One bar of `total` samples, split into parts. */
export function splitBar(parts: readonly { ink: Ink; count: number }[], total: number): Mark {
  let before = 0;
  const segments = parts
    .filter(({ count }) => count > 0)
    .map(({ ink, count }) => {
      const width = Math.max(THINNEST, (100 * count) / total);
      const from = Math.min((100 * before) / total, 100 - width);
      before += count;
      return { ink, from: round(from, 1), width: round(width, 1) };
    });
  return { kind: "bar", segments };
}

export function meter({ count, total }: Rate, ink: Ink = "plain"): Mark {
  return splitBar([{ ink, count }], total);
}

/** Points from −100 to +100, with 0 in the middle. */
export function intervalMark(low: number, at: number, high: number, ink: Ink): Mark {
  const place = (points: number): number => round(50 + 0.47 * points, 1);
  return { kind: "interval", ink, low: place(low), at: place(at), high: place(high) };
}
