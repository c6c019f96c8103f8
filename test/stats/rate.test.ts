import fc from "fast-check";
import { expect, test } from "vitest";
import { formatRate } from "../../harness/support/rate.ts";

test.each([
  [1, 278, "0.4% (1 of 278)"],
  [277, 278, "99.6% (277 of 278)"],
  [1, 1_000_000, "0.0001% (1 of 1,000,000)"],
  [1, 8, "13% (1 of 8)"],
])("%i of %i reads %s", (count, total, text) => {
  expect(formatRate({ count, total })).toBe(text);
});

test("only none reads 0%, and only all reads 100%", () => {
  const holds = (count, rest) => {
    const percent = Number.parseFloat(formatRate({ count, total: count + rest }));
    expect([percent === 0, percent === 100]).toEqual([count === 0, rest === 0 && count > 0]);
  };
  const [few, many] = [fc.nat(3), fc.integer({ min: 1, max: 1_000_000 })];
  fc.assert(fc.property(few, many, holds), { seed: 1 });
  fc.assert(fc.property(many, few, holds), { seed: 1 });
});
