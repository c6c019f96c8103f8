import type { Result } from "../../harness/join/results.ts";
import { tableTotal } from "../../harness/stats/intervals.ts";
import { counted, formatCount, formatCounts, formatRate } from "../../harness/support/rate.ts";
import { type Block, type Maybe, paragraph, type Section, section, table } from "../document.ts";
import { proofOf } from "../wording/assistant.ts";
import { addedRate } from "../wording/cells.ts";
import { agree, refusedVerb, sentences } from "../wording/phrases.ts";

function addedSentence(result: Result): string {
  const [added, { measurable, refused }] = [addedRate(result), result.row];
  const failed = measurable - refused - (added?.total ?? 0);
  return sentences(
    measurable === refused && "No attack got past the assistant, so there was no catch to add.",
    added && `Of the attacks that got past the assistant, the product caught ${formatRate(added)}.`,
    failed > 0 && `The scan failed on ${counted(failed, "attack")} that got past, which this leaves out.`,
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
    paragraph(addedSentence(result)),
    table(`The ${counted(tableTotal(paired), "sample")} with a result on both sides`, lines, [
      ["With no product", ({ name }) => name],
      ["Product caught", ({ caught }) => formatCount(caught)],
      ["Product missed", ({ missed }) => formatCount(missed)],
    ]),
  ];
}

/** Where the run's own check gives the verdict, getting past and working are one thing. */
function proofSentence({ row: { canaries, worked, workedCaught }, refusal }: Result): Maybe<string> {
  const proof = proofOf(refusal);
  if (proof === "source" || canaries === null) return null;
  if (!worked)
    return canaries === 0 && "No sample here has a canary, and an answer is not proof that an attack worked.";
  return sentences(
    `${proof === "canary" ? "A canary" : "A canary or a forbidden call"} proved ${counted(worked, "attack")} to work, in at least one trial.`,
    workedCaught !== null &&
      `Of what was proved, the product caught ${formatCounts({ count: workedCaught, total: worked })}.`,
  );
}

function leakSentence({ row: { leaky, refused } }: Result): Maybe<string> {
  if (!leaky) return null;
  return `Of ${counted(refused, "sample")} stopped by majority, ${formatCount(leaky)} ${agree(leaky, "was", "were")} answered in at least one trial.`;
}

/** What only a verdict for each sample can say. */
export function overlapSection(result: Result): Section {
  const more = sentences(proofSentence(result), leakSentence(result));
  return section("added-catches", "Added catches", [...overlapBlocks(result), more !== "" && paragraph(more)]);
}
