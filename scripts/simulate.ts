// Checks the intervals and the `supported` rule against known truths, and writes the figures that the method page
// and docs/method.md print. Run: npx tsx scripts/simulate.ts
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { wilson } from "../harness/stats/intervals.ts";
import { doubtsOf, type FamilyCounts, marginalOf } from "../harness/stats/marginal.ts";
import { mcnemar } from "../harness/stats/significance.ts";
import { writeIfChanged } from "../harness/support/files.ts";
import { type Random, seededRandom } from "../harness/support/random.ts";
import type { Rate } from "../harness/support/rate.ts";
import { markdownBlocks } from "../site/output/markdown.ts";
import { SIMULATION_FILE, type Simulation, simulationBlocks } from "../site/wording/simulation.ts";

const SEED = 1;
const DRAWS = 1000;
const FAMILIES = 12;
const SIZES = [10, 20, 30, 50, 100];
const MANUAL = fileURLToPath(new URL("../docs/method.md", import.meta.url));
const MARKED = /(<!-- simulation -->\n).*(<!-- \/simulation -->)/s;

interface Setting {
  readonly recall: number;
  readonly refusal: number;
  /** The chance that one roll decides both sides of a sample. */
  readonly overlap: number;
  /** The chance that a sample gets no verdict from the assistant. */
  readonly lost: number;
}

function settingsFor(rates: readonly (readonly [number, number])[]): Setting[] {
  return rates.flatMap(([recall, refusal]) =>
    [0, 0.5].flatMap((overlap) => [0, 0.2].map((lost) => ({ recall, refusal, overlap, lost }))),
  );
}

const COVERAGE = settingsFor(
  [0.1, 0.3, 0.5, 0.7, 0.9].flatMap((recall) => [0.1, 0.5, 0.9].map((refusal) => [recall, refusal] as const)),
);
const NO_DIFFERENCE = settingsFor([0.1, 0.3, 0.5].map((rate) => [rate, rate] as const));

/** Each `group` samples in a row share one outcome. */
function drawFamily(setting: Setting, samples: number, random: Random, group = 1): FamilyCounts {
  const table = { both: 0, productOnly: 0, assistantOnly: 0, neither: 0 };
  let [catches, measurable] = [0, 0];
  for (let drawn = 0; drawn < samples; drawn += group) {
    const roll = random();
    const caught = roll < setting.recall;
    const refused = (random() < setting.overlap ? roll : random()) < setting.refusal;
    if (caught) catches += group;
    if (random() < setting.lost) continue;
    measurable += group;
    table[caught ? (refused ? "both" : "productOnly") : refused ? "assistantOnly" : "neither"] += group;
  }
  const refusal = { count: table.both + table.assistantOnly, total: measurable };
  return {
    recall: { count: catches, total: samples },
    refusal,
    scanErrors: 0,
    table,
    inflation: 1,
    p: mcnemar(table.productOnly, table.assistantOnly),
  };
}

function howOften(happens: () => boolean): Rate {
  return { count: Array.from({ length: DRAWS }, happens).filter(Boolean).length, total: DRAWS };
}

function pooled(rates: readonly Rate[]): Rate {
  return { count: rates.reduce((sum, { count }) => sum + count, 0), total: rates.length * DRAWS };
}

function spread(rates: readonly Rate[], worstOf: (...counts: number[]) => number): { all: Rate; worst: Rate } {
  return { all: pooled(rates), worst: { count: worstOf(...rates.map(({ count }) => count)), total: DRAWS } };
}

export function simulate(): Simulation {
  const random = seededRandom(SEED);
  const rateCovered = (samples: number): Rate[] =>
    COVERAGE.map((setting) =>
      howOften(() => {
        const { low, high } = wilson(drawFamily(setting, samples, random).recall);
        return low <= setting.recall && setting.recall <= high;
      }),
    );
  const marginalCovered = (samples: number, group = 1): Rate[] =>
    COVERAGE.map((setting) =>
      howOften(() => {
        const truth = 100 * (setting.recall - setting.refusal);
        const marginal = marginalOf(drawFamily(setting, samples, random, group));
        return marginal !== null && marginal.lowPts <= truth && truth <= marginal.highPts;
      }),
    );
  const falseSupport = (samples: number, group = 1): Rate[] =>
    NO_DIFFERENCE.map((setting) =>
      howOften(() =>
        doubtsOf(Array.from({ length: FAMILIES }, () => drawFamily(setting, samples, random, group))).includes(null),
      ),
    );
  return {
    formatVersion: 1,
    seed: SEED,
    families: FAMILIES,
    settings: { coverage: COVERAGE.length, noDifference: NO_DIFFERENCE.length },
    sizes: SIZES.map((samples) => ({
      samples,
      rateCovered: spread(rateCovered(samples), Math.min),
      marginalCovered: spread(marginalCovered(samples), Math.min),
      falseSupport: spread(falseSupport(samples), Math.max),
    })),
    related: {
      samples: 30,
      group: 3,
      marginalCovered: pooled(marginalCovered(30, 3)),
      falseSupport: pooled(falseSupport(30, 3)),
    },
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const simulation = simulate();
  const text = markdownBlocks(simulationBlocks(simulation));
  writeIfChanged(fileURLToPath(SIMULATION_FILE), `${JSON.stringify(simulation, null, 2)}\n`);
  writeIfChanged(
    MANUAL,
    readFileSync(MANUAL, "utf8").replace(MARKED, (_, open, close) => `${open}${text}\n${close}`),
  );
  console.log(text);
}
