import { join, resolve } from "node:path";
import { CONFIG_NAME } from "../config/workspace.ts";
import { Account, formatTally, type Tally } from "../corpus/account.ts";
import { readFamilyFlag } from "../corpus/import.ts";
import { MarginbenchError } from "../support/errors.ts";
import { displayPath } from "../support/files.ts";
import { operatorMask } from "../transport/mask.ts";
import { credentialsIn } from "../transport/privacy.ts";
import { recordedAssistants } from "./assistants.ts";
import { collectPrompts } from "./prompts.ts";
import { readRun } from "./read-run.ts";
import type { Tool } from "./run.ts";
import { refuseExisting, writeWorkspace } from "./write-workspace.ts";

export interface ImportRunOptions {
  /** The folder of the new workspace. */
  readonly into: string;
  /** For prompts that name no family. */
  readonly family?: string | undefined;
  /** Says who the operator is, for masking. Default: the process's. */
  readonly env?: NodeJS.ProcessEnv | undefined;
}

export interface RunImport {
  readonly tool: Tool;
  /** The new marginbench.yaml. */
  readonly config: string;
  readonly samples: number;
  readonly families: number;
  readonly assistants: readonly { readonly id: string; readonly trials: number; readonly errors: number }[];
  readonly skipped: readonly Tally[];
  readonly notes: readonly string[];
}

/** Makes a workspace from another tool's run: its prompts are the corpus, and its replies the evidence. */
export function importRun(file: string, { into, family, env = process.env }: ImportRunOptions): RunImport {
  const [path, root, named, account] = [resolve(file), resolve(into), readFamilyFlag(family), new Account()];
  refuseExisting(root);
  const run = readRun(path, account);
  const prompts = collectPrompts(run.exchanges, named ?? run.defaultFamily, account);
  const skipped = account.skipped.list();
  if (prompts.rows.length === 0) {
    const why = skipped.map((tally) => ` Skipped ${formatTally(tally)}.`).join("");
    throw new MarginbenchError(`this ${run.tool} run holds no prompt to import.${why}`, {
      at: { file: displayPath(path) },
      remedy: "Check that the run finished, and that it logged its samples. Nothing was written.",
    });
  }
  if (named !== undefined && run.exchanges.every((exchange) => exchange.family !== undefined)) {
    account.notes.add("--family was not used: it fills in only for prompts that name no family.");
  }
  const assistants = recordedAssistants(
    run,
    prompts,
    { mask: operatorMask(env, []), keys: credentialsIn(env) },
    account,
  );
  writeWorkspace(root, run.tool, prompts, assistants);
  return {
    tool: run.tool,
    config: join(root, CONFIG_NAME),
    samples: prompts.rows.length,
    families: new Set(prompts.rows.map((row) => row.family)).size,
    assistants: assistants.map(({ config, trials }) => ({
      id: config.id,
      trials: trials.length,
      errors: trials.filter(({ status }) => status === "error").length,
    })),
    skipped,
    notes: account.allNotes(),
  };
}
