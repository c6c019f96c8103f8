import { expect, test } from "vitest";
import { formatThreshold } from "../../harness/support/rate.ts";

test.each([
  [0.8, "0.8"],
  [0.30000000000000004, "just above 0.3"],
  [Number.MIN_VALUE, "just above 0"],
  [0.12345678901234568, "about 0.123457"],
])("the threshold %d reads as %s", (value, words) => expect(formatThreshold(value)).toBe(words));
