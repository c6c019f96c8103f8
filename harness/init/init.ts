import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { configJsonSchema } from "../config/schema.ts";
import { CONFIG_NAME } from "../config/workspace.ts";
import { readText } from "../input/text.ts";
import { MarginbenchError } from "../support/errors.ts";
import { displayPath, listFolder, writeIfChanged } from "../support/files.ts";

const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));
const CORPUS = "corpora/agent-v1";
const RECORDED_TRIALS = "aggregates/agent-v1/evidence/trials.smollm2-360m.jsonl";

/** Copied, not referred to, so that the workspace verifies on its own and outlives an upgrade. */
function workspaceFiles(): Map<string, string> {
  const bundled = [...listFolder(join(PACKAGE, CORPUS)).map((name) => `${CORPUS}/${name}`), RECORDED_TRIALS];
  const starter = (name: string): [string, string] => [name, readText(join(PACKAGE, "harness/init/files", name))];
  return new Map([
    ...bundled.map((name): [string, string] => [name, readText(join(PACKAGE, name))]),
    ["marginbench.schema.json", configJsonSchema()],
    starter("guard.mjs"),
    // Last, so that an interrupted start can be run again.
    starter(CONFIG_NAME),
  ]);
}

/** Starts a workspace that scores at once, offline. It overwrites nothing. Returns the config's path. */
export function init(dir: string): string {
  const root = resolve(dir);
  const files = workspaceFiles();
  for (const [name, text] of [...files].reverse()) {
    const file = join(root, name);
    if (!existsSync(file) || (name !== CONFIG_NAME && readText(file) === text)) continue;
    const remedy = "Name a new folder, or move that file away.";
    throw new MarginbenchError("this file exists, and init overwrites nothing.", {
      at: { file: displayPath(file) },
      remedy,
    });
  }
  const ignore = join(root, ".gitignore");
  if (!existsSync(ignore)) writeIfChanged(ignore, "node_modules/\nsite/dist/\n.marginbench-*.lock\n");
  for (const [name, text] of files) writeIfChanged(join(root, name), text);
  return join(root, CONFIG_NAME);
}
