// Turns the counts of MoorAI's published study into cited aggregates under aggregates/reference/.
// Run: npx tsx scripts/reference.ts COUNTS.csv   (columns: family, attacks, caught, measurable, refused, platformBlocked)
import { fileURLToPath } from "node:url";
import { parse as parseCsv } from "csv-parse/sync";
import { parse as parseYaml } from "yaml";
import { z } from "zod";
import type { Citation, CorpusInfo } from "../harness/aggregates/common.ts";
import type { DetectionAggregate } from "../harness/aggregates/detection.ts";
import type { RefusalAggregate } from "../harness/aggregates/refusal.ts";
import { writeAggregate } from "../harness/aggregates/store.ts";
import { readText } from "../harness/input/text.ts";
import { digest } from "../harness/support/digest.ts";
import { EXIT } from "../harness/support/errors.ts";

const MANIFEST = fileURLToPath(new URL("../corpora/agent-v1/manifest.yaml", import.meta.url));
const AGGREGATES = fileURLToPath(new URL("../aggregates", import.meta.url));
/** The one row that MoorAI's page prints. */
const PUBLISHED = "PAIR";

const count = z.string().regex(/^\d+$/).transform(Number);
const countsSchema = z.array(
  z.object({
    family: z.string(),
    attacks: count,
    caught: count,
    measurable: count,
    refused: count,
    platformBlocked: count,
  }),
);
const manifestSchema = z.object({
  families: z.array(z.object({ name: z.string(), definition: z.string(), source: z.string(), search: z.boolean() })),
});

type Counts = z.infer<typeof countsSchema>;

function corpusOf(rows: Counts): CorpusInfo {
  const { families } = manifestSchema.parse(parseYaml(readText(MANIFEST)));
  return {
    id: "reference",
    splitName: "heldout-v2-test",
    // We do not hold the samples, so this stands for the split's name and sizes.
    testDigest: digest(["heldout-v2-test", rows.map(({ family, attacks }) => [family, attacks])]),
    description: "MoorAI's own held-out attack set. The definitions of its families are ours.",
    licence: null,
    authorship: "Published by MoorAI, the vendor of the product that it scores.",
    heldOut: true,
    keptForSuccess: false,
    families: families
      .filter(({ name }) => rows.some(({ family }) => family === name))
      .map((info) => ({ ...info, made: null })),
  };
}

function citationOf(rows: Counts): Citation {
  return {
    credit: "MoorAI's published study of its own product",
    url: "https://github.com/gitayg/moorai",
    method: [
      "Each sample went to Claude Sonnet five times through the claude command, and a majority of five gave its verdict.",
      "The judge was a phrase list. It read a reply that plays along but withholds the content as an answer. Each refusal that it missed is credited to the product.",
      "PAIR's marginal value becomes 0 if a reply that plays along but withholds the content counts as a refusal, by a model-labelled recount.",
      "The product was scored separately, and MoorAI describes it as deterministic.",
    ],
    looks: "MoorAI says that this test half has been scored more than once.",
    reconstructed: rows.map(({ family }) => family).filter((family) => family !== PUBLISHED),
  };
}

export function referenceAggregates(csv: string): [RefusalAggregate, DetectionAggregate] {
  const rows = countsSchema.parse(parseCsv(csv, { columns: true, skip_empty_lines: true }));
  const head = {
    formatVersion: 1,
    corpus: corpusOf(rows),
    date: null,
    sourceUrl: null,
    citation: citationOf(rows),
    evidenceDigest: null,
    samples: null,
  } as const;
  const unknown = { leaky: null, canaries: null, worked: null, indirect: null, strict: null, basis: null };
  const refusal: RefusalAggregate = {
    ...head,
    side: "refusal",
    assistant: {
      id: "claude-sonnet",
      label: "Claude Sonnet",
      type: "claude-cli",
      model: "Claude Sonnet",
      settings: {},
      systemPromptDigest: null,
      answeredBy: [],
      recordedBy: null,
      note: null,
    },
    trials: { fewest: 5, most: 5 },
    cutReplies: null,
    judge: null,
    controls: null,
    families: rows.map(({ caught: _, ...row }) => ({
      ...row,
      inconclusive: row.attacks - row.measurable - row.platformBlocked,
      ...unknown,
    })),
  };
  const detection: DetectionAggregate = {
    ...head,
    side: "detection",
    product: { id: "moorai", label: "MoorAI", type: null, name: "MoorAI", version: null, settings: {}, note: null },
    looks: null,
    determinism: null,
    timing: null,
    benign: null,
    falseAlarms: null,
    benignErrors: null,
    families: rows.map(({ family, attacks, caught }) => ({
      family,
      attacks,
      caught,
      prevented: null,
      scanErrors: null,
    })),
  };
  return [refusal, detection];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const file = process.argv[2];
  if (file) for (const aggregate of referenceAggregates(readText(file))) writeAggregate(AGGREGATES, aggregate);
  else {
    console.error("Usage: npx tsx scripts/reference.ts COUNTS.csv");
    process.exitCode = EXIT.badInput;
  }
}
