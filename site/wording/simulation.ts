import { readFileSync } from "node:fs";
import { z } from "zod";
import { count } from "../../harness/aggregates/common.ts";
import { formatCount, formatRate } from "../../harness/support/rate.ts";
import { type Block, paragraph, table } from "../document.ts";

export const SIMULATION_FILE = new URL("../simulation.json", import.meta.url);

const rate = z.object({ count, total: count });
const spread = z.object({ all: rate, worst: rate });

const simulationSchema = z.object({
  formatVersion: z.literal(1),
  seed: count,
  families: count,
  settings: z.object({ coverage: count, noDifference: count }),
  sizes: z.array(z.object({ samples: count, rateCovered: spread, marginalCovered: spread, falseSupport: spread })),
  related: z.object({ samples: count, group: count, marginalCovered: rate, falseSupport: rate }),
});

export type Simulation = z.infer<typeof simulationSchema>;

export function readSimulation(): Simulation {
  return simulationSchema.parse(JSON.parse(readFileSync(SIMULATION_FILE, "utf8")));
}

/** For the method page, and for the manual. */
export function simulationBlocks({ seed, families, settings, sizes, related }: Simulation): Block[] {
  return [
    paragraph(
      `Studies were drawn at random, with seed ${seed}, from known true rates, and put through the code that makes the report. The ${settings.coverage} settings for the intervals vary both rates, how far the two sides stop the same samples, and whether some samples get no verdict.`,
    ),
    table("How often the 95% interval held the truth", sizes, [
      ["Samples", ({ samples }) => formatCount(samples)],
      ["Marginal value", ({ marginalCovered }) => formatRate(marginalCovered.all)],
      ["In its worst setting", ({ marginalCovered }) => formatRate(marginalCovered.worst)],
      ["Recall", ({ rateCovered }) => formatRate(rateCovered.all)],
      ["Recall, worst setting", ({ rateCovered }) => formatRate(rateCovered.worst)],
    ]),
    paragraph(
      `With no true difference, a study of one product on ${families} families should show any supported result at most 1 time in 20. This was tried in ${settings.noDifference} settings.`,
    ),
    table("Studies with a supported result that was false", sizes, [
      ["Samples a family", ({ samples }) => formatCount(samples)],
      ["All settings", ({ falseSupport }) => formatRate(falseSupport.all)],
      ["Worst setting", ({ falseSupport }) => formatRate(falseSupport.worst)],
    ]),
    paragraph(
      `All of that assumes independent samples, and related samples are not independent. When ${related.samples} samples come in groups of ${related.group} that always share an outcome, the interval holds the truth in only ${formatRate(related.marginalCovered)} of the draws, and ${formatRate(related.falseSupport)} of the studies with no true difference show a supported result.`,
    ),
  ];
}
