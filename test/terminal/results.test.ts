import { expect, test } from "vitest";
import { formatSummary } from "../../harness/terminal/results.ts";
import { randomStudy } from "../../scripts/bench/site-study.ts";
import { bareRates, hostileStudy, single } from "../site/builder.ts";

test("a line holds both rates with their counts, the value and its support", () => {
  const text = formatSummary(single("A".repeat(10), `${"P".repeat(9)}M`, "PMMM"));
  expect(text).toMatch(/^fam +0% \(0 of 10\) +\+90\* 90% \(9 of 10\)$/m);
  expect(text).toMatch(/^False alarms +25% \(1 of 4\)$/m);
});

test.each([4, 10])("%i products and 12 families fit 110 columns", (products) => {
  const families = Array.from({ length: 12 }, (_, index) => `IndirectName${index}`);
  const text = formatSummary(randomStudy({ assistants: 1, products, families }));
  expect(text.split("\n").filter((line) => line.length > 110)).toEqual([]);
  expect(text).toContain(`product-${products}`);
  expect(bareRates(text)).toEqual([]);
});

test("one side alone is still summarised", () => {
  const both = single("RAAA", "PPPM");
  expect(formatSummary({ ...both, detection: [] })).toMatch(/25% \(1 of 4\).*No product has been scored/s);
  expect(formatSummary({ ...both, refusal: [] })).toMatch(/75% \(3 of 4\).*No assistant has been measured/s);
});

test("when every call or scan fails there is no rate at all", () => {
  const text = formatSummary(single("II", "EE", "E"));
  expect(text).not.toContain("%");
  expect(text).toContain("the scan failed on 2 attacks and 1 benign sample");
});

test("names cannot redraw the terminal", () => {
  expect(formatSummary(hostileStudy())).toContain("line break\\u202e");
});
