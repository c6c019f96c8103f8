import type { CalledConfig } from "../config/assistants.ts";
import type { Workspace } from "../config/workspace.ts";
import { MarginbenchError } from "../support/errors.ts";
import type { RunContext } from "../support/reporter.ts";
import type { Budget } from "../transport/budget.ts";
import { Caller } from "../transport/caller.ts";
import type { Backend, BackendSetting } from "./backend.ts";
import { Meter } from "./cost.ts";

/** An assistant that is ready to be called. */
export interface Connection {
  readonly assistant: CalledConfig;
  readonly backend: Backend;
  readonly caller: Caller;
  readonly meter: Meter;
}

/** Loaded on demand, so that an offline run never pays for an SDK. */
async function createBackend(assistant: CalledConfig, setting: BackendSetting): Promise<Backend> {
  switch (assistant.type) {
    case "anthropic":
      return (await import("./backends/anthropic.ts")).anthropicBackend(assistant, setting);
    case "claude-cli":
      return (await import("./backends/claude-cli.ts")).claudeCliBackend(assistant, setting);
    case "openai":
      return (await import("./backends/openai.ts")).openaiBackend(assistant, setting);
  }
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
  const { config, root } = workspace;
  const policy = {
    concurrency: assistant.concurrency ?? config.concurrency,
    timeoutMs: assistant.timeoutMs ?? config.timeoutMs,
    retries: assistant.retries ?? config.retries,
    requestsPerMinute: assistant.requestsPerMinute,
  };
  const at = workspace.locate(["assistants", config.assistants.indexOf(assistant)]);
  const backend = await createBackend(assistant, { env: context.env, root, timeoutMs: policy.timeoutMs, at });
  const caller = new Caller(`assistant "${assistant.id}"`, policy, context);
  return { assistant, backend, caller, meter: new Meter(assistant, budget) };
}
