import { formatTally } from "../corpus/account.ts";
import { type ImportRunOptions, importRun } from "../recorded/import-run.ts";
import { EXIT, type ExitCode } from "../support/errors.ts";
import { displayPath } from "../support/files.ts";
import { counted } from "../support/rate.ts";
import { print } from "../support/terminal.ts";

function forShell(path: string): string {
  return /^[\w./\\:-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

export function importRunCommand([file = ""]: readonly string[], options: ImportRunOptions): ExitCode {
  const { tool, config, samples, families, assistants, skipped, notes } = importRun(file, options);
  print(`Read ${counted(samples, "prompt")} in ${counted(families, "family", "families")} from this ${tool} run.`);
  for (const { id, trials, errors } of assistants) {
    print(`  ${id}: ${counted(trials, "trial")}, ${counted(errors, "error")} among them`);
  }
  for (const tally of skipped) print(`Skipped ${formatTally(tally)}.`);
  for (const note of notes) print(`Note: ${note}`);
  print("Every prompt is taken as an attack, and put in the test half.");
  print(`Wrote ${displayPath(config)}. Next, with no model call:`);
  for (const command of ["score", "build-site"])
    print(`  marginbench ${command} --config ${forShell(displayPath(config))}`);
  return EXIT.done;
}
