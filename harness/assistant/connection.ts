import type { CalledConfig } from "../config/assistants.ts";
import type { Workspace } from "../config/workspace.ts";
import { MarginbenchError } from "../support/errors.ts";
import type { RunContext } from "../support/reporter.ts";
import type { Budget } from "../transport/budget.ts";
import { Caller, callPolicy } from "../transport/caller.ts";
import type { Backend } from "./backend.ts";
import { openBackend } from "./backends/index.ts";
import { Meter } from "./cost.ts";

/** An assistant that is ready to be called. */
export interface Connection {
  readonly assistant: CalledConfig;
  readonly backend: Backend;
  readonly caller: Caller;
  readonly meter: Meter;
}

function checkPriced(assistant: CalledConfig, workspace: Workspace): void {
  if (workspace.config.budget?.usd === undefined || assistant.price) return;
  throw new MarginbenchError(`budget.usd is set, but assistant "${assistant.id}" has no price.`, {
    at: workspace.locate(["assistants", workspace.config.assistants.indexOf(assistant)]),
    remedy: "Add price: { input: N, output: N }, in US dollars per million tokens.",
  });
}

/** Checks the key or the program, and contacts nothing. */
export async function connect(
  assistant: CalledConfig,
  workspace: Workspace,
  budget: Budget,
  context: RunContext,
): Promise<Connection> {
  checkPriced(assistant, workspace);
  const policy = callPolicy(assistant, workspace.config);
  const backend = await openBackend(assistant, { workspace, context });
  const caller = new Caller(`assistant "${assistant.id}"`, policy, context);
  return { assistant, backend, caller, meter: new Meter(assistant, budget) };
}
