import { dryRun } from "../study/dry-run.ts";
import { checkOptions, hasGate, parseShard, type ScoreOptions, type ScoreRequest } from "../study/options.ts";
import { type Scored, score } from "../study/score.ts";
import { tuneResult } from "../study/tune.ts";
import { EXIT, type ExitCode } from "../support/errors.ts";
import { print, printAside } from "../support/terminal.ts";
import { formatActivity, formatDryRun, formatGaps, formatTune } from "../terminal/activity.ts";
import { formatSummary } from "../terminal/results.ts";
import { terminalContext } from "./context.ts";

function printResults(scored: Scored, options: ScoreOptions): void {
  const { study, corpus, products, gateFailures } = scored;
  if (study) print(`${formatSummary(study)}\n`);
  for (const { id, outcomes } of options.split === "tune" ? products : [])
    print(`${formatTune(tuneResult(corpus, id, outcomes))}\n`);
  print(formatActivity(scored));
  if (hasGate(options))
    print(gateFailures.length > 0 ? `\nGate failed.\n${gateFailures.join("\n")}` : "\nGate passed.");
}

function nextStep({ assistants, products }: Scored): string {
  const unrecorded = assistants.filter(({ offline, missing }) => offline && missing > 0);
  const onlyUnrecorded = unrecorded.length === [...assistants, ...products].filter(({ missing }) => missing > 0).length;
  return unrecorded.length > 0 && onlyUnrecorded
    ? 'An offline assistant has replies only for the samples, prompt and settings that it was recorded with.\nRemove "offline: true" to have it called, or undo the change.'
    : "What finished is kept. Run the same command to continue.";
}

export async function scoreCommand(flags: Omit<ScoreRequest, "shard"> & { shard?: string }): Promise<ExitCode> {
  const options = checkOptions({ ...flags, shard: flags.shard === undefined ? undefined : parseShard(flags.shard) });
  if (options.dryRun) {
    print(formatDryRun(dryRun(options)));
    return EXIT.done;
  }
  const context = terminalContext();
  const scored = await score(options, context);
  printResults(scored, options);
  for (const line of [...formatGaps(scored), ...scored.stops.map(({ message }) => message)]) printAside(line);
  if (scored.exitCode === EXIT.incomplete && scored.stops.length === 0) {
    printAside(`${context.signal.aborted ? "Interrupted. " : ""}${nextStep(scored)}`);
  }
  return scored.exitCode;
}
