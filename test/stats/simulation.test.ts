import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { simulate } from "../../scripts/simulate.ts";
import { markdownBlocks } from "../../site/output/markdown.ts";
import { readSimulation, simulationBlocks } from "../../site/wording/simulation.ts";
import { REPO } from "../helpers/workspace.ts";

const committed = readSimulation();
const share = ({ count, total }) => count / total;

test("the committed figures are the script's output (run scripts/simulate.ts)", () => {
  expect(simulate()).toEqual(committed);
  expect(readFileSync(join(REPO, "docs/method.md"), "utf8")).toContain(markdownBlocks(simulationBlocks(committed)));
});

test.each(committed.sizes)("at $samples samples the intervals cover and false support is rare", (size) => {
  expect(Math.abs(share(size.marginalCovered.all) - 0.95)).toBeLessThan(0.02);
  expect(Math.abs(share(size.rateCovered.all) - 0.95)).toBeLessThan(0.02);
  expect(share(size.falseSupport.worst)).toBeLessThanOrEqual(0.05);
});
