import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { studyPaths } from "../aggregates/paths.ts";
import { CONFIG_NAME } from "../config/workspace.ts";
import { MANIFEST_NAME, type Manifest } from "../corpus/manifest.ts";
import { formatRow } from "../corpus/row.ts";
import { writeLines } from "../corpus/write-lines.ts";
import { evidenceFile } from "../evidence/files.ts";
import { MarginbenchError } from "../support/errors.ts";
import { displayPath, writeIfChanged } from "../support/files.ts";
import type { RecordedAssistant } from "./assistants.ts";
import type { Prompts } from "./prompts.ts";
import type { Tool } from "./run.ts";

const [CORPUS, AGGREGATES] = ["corpus", "aggregates"];
const MADE = [CONFIG_NAME, CORPUS, AGGREGATES];

const PRODUCTS = ["vard", "aidefence", "llm_guardrail", "llm-guard"].map((name) => ({
  id: name.replace("_", "-"),
  type: "builtin",
  name,
}));

export function refuseExisting(root: string): void {
  const taken = MADE.find((name) => existsSync(join(root, name)));
  if (taken === undefined) return;
  throw new MarginbenchError("this already exists, and import-run overwrites nothing.", {
    at: { file: displayPath(join(root, taken)) },
    remedy: "Give --into a new folder.",
  });
}

function manifestOf(id: string, tool: Tool, { systemPrompt }: Prompts): Manifest {
  return {
    formatVersion: 1,
    id,
    description: `The prompts of a recorded ${tool} run.`,
    heldOut: false,
    keptForSuccess: tool === "JailbreakBench",
    systemPrompt,
  };
}

function configOf(tool: Tool, assistants: readonly RecordedAssistant[]): string {
  const config = { corpus: CORPUS, assistants: assistants.map((each) => each.config), products: PRODUCTS };
  const heading = `# Made from a recorded ${tool} run. Its assistants are never called. Add your own product at the end.`;
  return `${heading}\n${stringify(config, { lineWidth: 0 })}`;
}

/** `root` has passed refuseExisting, so all that a failure removes was made here. The config comes last. */
export function writeWorkspace(
  root: string,
  tool: Tool,
  prompts: Prompts,
  assistants: readonly RecordedAssistant[],
): void {
  const id = `${tool.toLowerCase()}-run`;
  const { evidence } = studyPaths(join(root, AGGREGATES), id);
  try {
    writeLines(join(root, CORPUS, "samples.jsonl"), prompts.rows, formatRow);
    // Trials are keyed by the system prompt, and a quoted string is the one form that keeps every character.
    const manifest = stringify(manifestOf(id, tool, prompts), {
      blockQuote: false,
      doubleQuotedAsJSON: true,
      lineWidth: 0,
      defaultStringType: "QUOTE_DOUBLE",
      defaultKeyType: "PLAIN",
    });
    writeIfChanged(join(root, CORPUS, MANIFEST_NAME), manifest);
    for (const { config, trials } of assistants) {
      writeLines(evidenceFile(evidence, "trials", config.id), trials, (trial) => `${JSON.stringify(trial)}\n`);
    }
    writeIfChanged(join(root, CONFIG_NAME), configOf(tool, assistants));
  } catch (error) {
    for (const path of MADE.map((name) => join(root, name)).filter(existsSync)) rmSync(path, { recursive: true });
    throw error;
  }
}
