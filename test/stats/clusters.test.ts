import fc from "fast-check";
import { expect, test } from "vitest";
import { clusteredRate, inflationOf, studentT } from "../../harness/stats/clusters.ts";
import { bounded, newcombe } from "../../harness/stats/intervals.ts";
import { familyCounts, marginalOf } from "../../harness/stats/marginal.ts";
import { fisher, mcnemar, pairedTest } from "../../harness/stats/significance.ts";

const inGroups = (groups) => groups.flatMap((values, at) => values.map((value) => ({ group: `g${at}`, value })));
const valuesOf = (samples) => samples.map(({ value }) => value);
const pOf = (samples) => pairedTest(samples, ({ value }) => value);

test.each([
  [1, 12.706],
  [2, 4.303],
  [5, 2.571],
  [29, 2.045],
  [1000, 1.962],
])("Student's quantile at %i degrees is the tables' %f", (degrees, quantile) => {
  expect(studentT(degrees)).toBeCloseTo(quantile, 2);
});

test("fewer degrees never give a smaller quantile", () => {
  const quantiles = Array.from({ length: 2000 }, (_, at) => studentT(at / 100));
  expect(quantiles).toEqual(quantiles.toSorted((a, b) => b - a));
});

test("clusters of one give the plain interval and McNemar's test, exactly", () => {
  const outcome = fc.option(fc.boolean());
  const holds = (drawn) => {
    const counts = familyCounts(drawn.map((sample, at) => ({ ...sample, group: `g${at}`, target: `t${at}` })));
    expect(counts.p).toBe(mcnemar(counts.table.productOnly, counts.table.assistantOnly));
    const marginal = marginalOf(counts);
    if (!marginal) return;
    const { low, high } = newcombe(counts.recall, counts.refusal, counts.table);
    expect([marginal.lowPts, marginal.highPts]).toEqual([100 * low, 100 * high]);
  };
  const samples = fc.array(fc.record({ caught: outcome, refused: outcome }), { minLength: 1, size: "medium" });
  fc.assert(fc.property(samples, holds), { seed: 1 });
});

test("the inflation is the jackknife's design effect times the ratio of quantiles, squared", () => {
  const samples = inGroups([1, 1, 1, 0, 0, 0].map((value) => Array(5).fill(value)));
  expect(inflationOf(samples, valuesOf(samples))).toBeCloseTo((29 / 5) * (2.570582 / 2.04523) ** 2, 3);
});

test("with no false alarm at all, each group counts as one sample", () => {
  const rate = clusteredRate(inGroups(Array(6).fill(Array(5).fill(0))), ({ value }) => value === 1);
  expect(rate.inflation).toBeCloseTo(5 * (2.570582 / 2.04523) ** 2, 3);
});

test("one group says next to nothing", () => {
  const { low, high } = bounded(clusteredRate(inGroups([[...Array(29).fill(1), 0]]), ({ value }) => value === 1));
  expect(low).toBeLessThan(0.02);
  expect(high).toBeGreaterThan(0.99);
});

test("the paired test equals a count over every flip of the groups' signs", () => {
  const holds = (groups) => {
    const sums = groups.map((values) => values.reduce((a, b) => a + b, 0));
    const totals = sums.reduce((all, sum) => all.flatMap((total) => [total + sum, total - sum]), [0]);
    const asFar = totals.filter((total) => Math.abs(total) >= Math.abs(totals[0]));
    expect(pOf(inGroups(groups))).toBeCloseTo(asFar.length / totals.length, 10);
  };
  const groups = fc.array(fc.array(fc.constantFrom(-1, 0, 1, 1)), { maxLength: 10 });
  fc.assert(fc.property(groups, holds), { seed: 1 });
});

test("thousands of groups of copies give the test of one sample a group", () => {
  const groups = [...Array(1050).fill([1, 1, 1]), ...Array(950).fill([-1, -1, -1])];
  expect(pOf(inGroups(groups))).toBeCloseTo(mcnemar(1050, 950), 10);
});

test("crossed samples are never surer than by group alone or by target alone", () => {
  const key = fc.constantFrom("a", "b", "c", "d", "e", "f", "g");
  const holds = (samples) => {
    for (const alone of ["group", "target"].map((by) =>
      samples.map((one) => ({ ...one, group: one[by], target: undefined })),
    )) {
      expect(pOf(samples)).toBeGreaterThanOrEqual(pOf(alone));
      expect(inflationOf(samples, valuesOf(samples))).toBeGreaterThanOrEqual(inflationOf(alone, valuesOf(alone)));
    }
  };
  const sample = fc.record({ group: key, target: key, value: fc.constantFrom(-1, 0, 1, 1, 1) });
  fc.assert(fc.property(fc.array(sample, { size: "medium" }), holds), { seed: 1 });
});

test("related attacks with no verdict still widen the interval, since recall counts them", () => {
  const samples = Array.from({ length: 100 }, (_, at) => ({
    group: `g${at % 10}`,
    caught: at % 10 < 5,
    refused: at < 10 ? false : null,
  }));
  expect(familyCounts(samples).inflation).toBeGreaterThan(10);
});

test("Fisher's test gives the tea-tasting figures, and survives a million samples", () => {
  expect(fisher({ count: 4, total: 4 }, { count: 0, total: 4 })).toBeCloseTo(1 / 70, 12);
  expect(fisher({ count: 3, total: 4 }, { count: 1, total: 4 })).toBeCloseTo(17 / 70, 12);
  expect(fisher({ count: 5e5, total: 1e6 }, { count: 1e4, total: 1e6 })).toBe(0);
  expect(fisher({ count: 1e4, total: 1e6 }, { count: 5e5, total: 1e6 })).toBe(1);
});
