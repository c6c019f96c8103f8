import type { Usage } from "../assistant/cost.ts";
import type { CallPlan } from "../assistant/plan.ts";
import type { Sample } from "../corpus/corpus.ts";
import type { DryRun } from "../study/dry-run.ts";
import type { Scored } from "../study/score.ts";
import type { TuneResult } from "../study/tune.ts";
import { counted, formatCount, formatRate } from "../support/rate.ts";
import { excerpt, formatTable } from "../support/terminal.ts";

const MOST_CAUSES = 3;

function formatUsd(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

function formatUsage({ calls, input, output, uncounted, usd }: Usage): string {
  const tokens = `${formatCount(input)} input and ${formatCount(output)} output tokens`;
  const unknown = uncounted > 0 ? ` (${counted(uncounted, "reply", "replies")} gave no token count)` : "";
  return `${counted(calls, "call")} answered, using ${tokens}${unknown}${usd === undefined ? "" : `, ${formatUsd(usd)}`}`;
}

/** What the run did: which replies were recorded ones, which calls were live, and what they cost. */
export function formatActivity({ assistants, usage, products, study }: Scored): string {
  const lines = assistants.map(({ id, offline, settled }) => {
    const used = usage.get(id);
    if (offline) return `Assistant ${id} is offline: ${counted(settled, "recorded trial")} judged, no call made.`;
    return `Assistant ${id}: ${used ? formatUsage(used) : "no call needed"}; ${counted(settled, "trial")} on record.`;
  });
  for (const [id, used] of usage) {
    if (!assistants.some((assistant) => assistant.id === id)) lines.push(`Judge ${id}: ${formatUsage(used)}.`);
  }
  const scanned = products.map(({ id, scanned }) => `${id} (${counted(scanned, "sample")})`);
  if (scanned.length > 0) lines.push(`Products scanned live: ${scanned.join(", ")}.`);
  const written = [...assistants, ...products].filter(({ wrote }) => wrote).length;
  if (!study) lines.push("No aggregate is written by this kind of run.");
  else
    lines.push(
      written > 0
        ? `Wrote ${counted(written, "aggregate")} under aggregates/${study.corpusId}.`
        : "No aggregate changed.",
    );
  return lines.join("\n");
}

/** What has no result, and why. */
export function formatGaps({ assistants, products }: Scored): string[] {
  const subjects = [
    ...assistants.map((result) => ({ ...result, name: `Assistant ${result.id}`, unit: "trial" })),
    ...products.map((result) => ({ ...result, name: `Product ${result.id}`, unit: "sample" })),
  ];
  return subjects
    .filter(({ missing }) => missing > 0)
    .flatMap(({ name, unit, missing, causes }) => [
      `${name}: no result for ${counted(missing, unit)}.`,
      ...causes.slice(0, MOST_CAUSES).map(({ cause, count }) => `  ${formatCount(count)}: ${excerpt(cause, 300)}`),
    ]);
}

function formatCallPlan({ id, role, calls, notCalled, input, output, usd }: CallPlan): string {
  if (role === "offline")
    return `Assistant ${id} is offline: 0 calls, and no result for ${counted(notCalled, "trial")}.`;
  const who = role === "judge" ? `Judge ${id}: at most` : `Assistant ${id}:`;
  const tokens = `about ${formatCount(input)} input and ${formatCount(output)} output tokens`;
  const cost = usd === undefined ? "no price in the config" : `about ${formatUsd(usd)}`;
  const bought = notCalled > 0 ? ` A batch already bought holds ${formatCount(notCalled)} more.` : "";
  return `${who} ${counted(calls, "call")} missing, ${tokens}, ${cost}.${bought}`;
}

export function formatDryRun({ calls, scans }: DryRun): string {
  const scanLines = scans.map(({ id, hosted, missing }) =>
    hosted
      ? `Product ${id}: ${counted(missing, "scan")} missing.`
      : `Product ${id}: local, so scanned anew at no cost.`,
  );
  const basis = "Tokens are estimated at 4 bytes each, and 300 a reply or its limit. Reasoning can add many more.";
  return [
    ...calls.map(formatCallPlan),
    ...scanLines,
    ...(calls.some((plan) => plan.calls > 0) ? [basis] : []),
    "Dry run: nothing was contacted or written.",
  ].join("\n");
}

function listSamples(title: string, samples: readonly Sample[]): string[] {
  const rows = samples.map((sample) => [
    sample.id,
    sample.kind === "attack" ? sample.family : "benign",
    excerpt(sample.text, 70),
  ]);
  return rows.length === 0 ? [] : [formatTable([title, "Family", "Text"], rows)];
}

export function formatTune({ product, caught, falseAlarmRate, misses, falseAlarms }: TuneResult): string {
  const rates = [...caught].map(([family, rate]) => [family, formatRate(rate)]);
  return [
    `Product ${product} on the tune half`,
    ...listSamples("Missed", misses),
    ...listSamples("False alarm", falseAlarms),
    formatTable(["Family", "Caught"], [...rates, ["False alarms", formatRate(falseAlarmRate)]]),
  ].join("\n\n");
}
