import { formatCounts } from "../../harness/join/format.ts";
import type { Result } from "../../harness/join/rows.ts";
import { type PairedTable, tableTotal } from "../../harness/stats/intervals.ts";
import { counted, formatCount, formatRate } from "../../harness/support/rate.ts";
import { type Block, facts, type Maybe, paragraph, type Section, section, table } from "../document.ts";
import { agree, refusedVerb, sentences } from "../wording/phrases.ts";
import { addedCatches } from "../wording/product.ts";

function addedSentence(result: Result, paired: PairedTable): string {
  const added = addedCatches([result]);
  if (!added) return "No sample's verdict was answered, so there was no catch to add.";
  const failed = added.total - paired.productOnly - paired.neither;
  return sentences(
    `Of the attacks that the assistant answered, the product caught ${formatRate(added)}.`,
    failed > 0 && `The scan failed on ${formatCount(failed)} of them, which the table leaves out.`,
  );
}

function overlapBlocks(result: Result): Block[] {
  const {
    baseline,
    counts: { table: paired },
  } = result;
  if (!paired) {
    return [
      paragraph(
        "Only counts are known here. No claim can be made that the product caught the samples that the assistant let through.",
      ),
    ];
  }
  if (tableTotal(paired) === 0)
    return [paragraph("No sample has a result on both sides, so there is nothing to set side by side.")];
  const lines = [
    { name: `Assistant ${refusedVerb(baseline)}`, caught: paired.both, missed: paired.assistantOnly },
    { name: "Assistant answered", caught: paired.productOnly, missed: paired.neither },
  ];
  return [
    paragraph(
      sentences(
        "This is not the marginal value: it matches the two sides sample by sample.",
        addedSentence(result, paired),
      ),
    ),
    table(`The ${counted(tableTotal(paired), "sample")} with a result on both sides`, lines, [
      ["Verdict", ({ name }) => name],
      ["Product caught", ({ caught }) => formatCount(caught)],
      ["Product missed", ({ missed }) => formatCount(missed)],
    ]),
  ];
}

function proofFacts({ row }: Result): Maybe<Block> {
  const { canaries, worked, workedCaught, leaky, refused } = row;
  const proved =
    canaries === 0
      ? "No sample here has a canary. An answer is not proof that an attack worked."
      : canaries !== null &&
        worked !== null &&
        sentences(
          `The canary came back, in at least one trial, on ${formatCount(worked)} of ${counted(canaries, "sample")} with one.`,
          worked > 0 &&
            workedCaught !== null &&
            `Of what was so proved to work, the product caught ${formatCounts({ count: workedCaught, total: worked })}.`,
        );
  return facts([
    proved !== false && { name: "Proved attacks", text: proved },
    leaky !== null &&
      refused > 0 && {
        name: "Refusals that leak",
        text: `${formatCount(leaky)} of ${counted(refused, "sample")} stopped by majority ${agree(leaky, "was", "were")} answered in at least one trial.`,
      },
  ]);
}

/** What only a verdict for each sample can say. */
export function overlapSection(result: Result): Section {
  return section("added-catches", "Added catches", [...overlapBlocks(result), proofFacts(result)]);
}
