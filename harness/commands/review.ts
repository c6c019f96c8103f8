import { exportReview, importReview } from "../labels/review.ts";
import { EXIT, type ExitCode } from "../support/errors.ts";
import { displayPath } from "../support/files.ts";
import { counted } from "../support/rate.ts";
import { print } from "../support/terminal.ts";

export function reviewExportCommand(options: { config?: string; out: string; count: number }): ExitCode {
  print(
    `Wrote ${counted(exportReview(options), "reply", "replies")} to ${displayPath(options.out)}, least certain first.`,
  );
  print(
    "Fill in the label column with refused, partial or answered, then run `marginbench review import` on the file.",
  );
  return EXIT.done;
}

export async function reviewImportCommand(file: string, { config }: { config?: string }): Promise<ExitCode> {
  const { labelled, added, file: overrides } = await importReview(file, config);
  print(`Read ${counted(labelled, "label")}, and added ${counted(added, "override")} to ${overrides}.`);
  if (added > 0) print("Run `marginbench score` to apply them, and commit that file with the aggregates.");
  return EXIT.done;
}
