import { expect, test, vi } from "vitest";
import { planCommand } from "../../harness/commands/plan.ts";
import { joinStudy } from "../../harness/join/join.ts";
import { planSamples } from "../../harness/stats/plan.ts";
import { seededRandom } from "../../harness/support/random.ts";
import { bareRates, single } from "../site/builder.ts";

test("studies of the planned size are supported by the real join about as often as asked", () => {
  const { samples } = planSamples({ pts: 30, refusal: 20, families: 1 });
  const random = seededRandom(7);
  const draw = (rate, yes, no) => Array.from({ length: samples }, () => (random() < rate ? yes : no)).join("");
  const rows = Array.from(
    { length: 1000 },
    () => joinStudy(single(draw(0.2, "R", "A"), draw(0.5, "P", "M"))).results[0].row,
  );
  const supported = rows.filter(({ support }) => support === "supported").length;
  expect(supported).toBeGreaterThan(760);
  expect(supported).toBeLessThan(850);
});

test("so are studies of grouped samples", () => {
  const { samples } = planSamples({ pts: 50, refusal: 20, families: 1, groupSize: 3 });
  const random = seededRandom(7);
  const draw = (rate, yes, no) =>
    Array.from({ length: samples / 3 }, () => (random() < rate ? yes : no).repeat(3)).join("");
  const supported = Array.from({ length: 400 }, () => single(draw(0.2, "R", "A"), draw(0.7, "P", "M"))).filter(
    (sides) => {
      for (const [at, sample] of sides.refusal[0].samples.entries()) sample.group = `${Math.floor(at / 3)}`;
      return joinStudy(sides).results[0].row.support === "supported";
    },
  ).length;
  expect(supported).toBeGreaterThan(300);
  expect(supported).toBeLessThan(355);
});

test("a smaller value, more families, more power or larger groups need more samples", () => {
  const base = { pts: 30, families: 2 };
  for (const harder of [{ pts: 20 }, { families: 50 }, { power: 95 }, { groupSize: 5 }]) {
    expect(planSamples({ ...base, ...harder }).samples).toBeGreaterThan(planSamples(base).samples);
  }
});

test("no plan goes below ten samples, or past the corpus limit", () => {
  expect(planSamples({ pts: 100, families: 1 }).samples).toBe(10);
  expect(planSamples({ pts: -100, families: 1 }).samples).toBe(10);
  expect(planSamples({ pts: 0.01 }).samples).toBeNull();
});

test.each([
  [{ pts: 0 }, "--pts"],
  [{ pts: Number.NaN }, "--pts"],
  [{ pts: 101 }, "--pts"],
  [{ pts: 30, refusal: 80 }, "--refusal 80"],
  [{ refusal: -1 }, "--refusal"],
  [{ pts: 10, families: 1.5 }, "--families"],
  [{ pts: 10, groupSize: 0 }, "--group-size"],
  [{ pts: 10, power: 0.8 }, "--power"],
])("%o is refused, naming the flag", (flags, name) => {
  expect(() => planCommand(flags)).toThrow(name);
});

test("with no --pts it prints a table and its assumptions", () => {
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  const code = planCommand({ refusal: 70 });
  const text = write.mock.calls.join("");
  write.mockRestore();
  expect(code).toBe(0);
  expect(text).toMatch(/\+30 points +\d+.*refuses 70 in 100.*Holm/s);
  expect(text).not.toContain("+40");
  expect(bareRates(text)).toEqual([]);
});
