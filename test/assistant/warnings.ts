import { silentReporter } from "../../harness/support/reporter.ts";
import { scoreIn } from "../helpers/study.ts";

/** Scores a workspace, and resolves to what the run said of its assistants. */
export async function warningsOf(dir, options = {}) {
  const warnings = [];
  await scoreIn(dir, { ...options, context: { reporter: { ...silentReporter, warn: (text) => warnings.push(text) } } });
  return warnings.filter((warning) => warning.startsWith("assistant"));
}
