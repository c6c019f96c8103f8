import type { Settings } from "../../aggregates/common.ts";
import { type AssistantConfig, type CalledConfig, isApplication } from "../../config/assistants.ts";
import type { AssistantIdentity } from "../../evidence/trials.ts";
import type { Place } from "../../support/errors.ts";
import type { Backend, BackendSetting, Turn } from "../backend.ts";

export interface Abilities {
  /** It can hold a conversation of several turns. */
  readonly turns: boolean;
  /** It can play a sample that has tools, and its calls can be seen. */
  readonly tools: boolean;
  /** It runs its own tools, so its calls are checked and not answered. */
  readonly ownTools: boolean;
}

const GENERATION_KEYS = ["maxTokens", "maxCompletionTokens", "temperature", "topP", "topK", "version"] as const;

export interface OldSetting {
  readonly env: NodeJS.ProcessEnv;
  readonly root: string;
  readonly timeoutMs: number;
  readonly at: Place;
}

export const lastText = (turns: readonly Turn[]): string => turns.findLast((turn) => turn.role === "user")?.text ?? "";

/** Checks the key or the program, and contacts nothing. */
export async function openBackend(config: CalledConfig, { workspace, context }: BackendSetting): Promise<Backend> {
  const at = workspace.locate(["assistants", workspace.config.assistants.indexOf(config)]);
  const timeoutMs = config.timeoutMs ?? workspace.config.timeoutMs;
  const setting = { env: context.env, root: workspace.root, timeoutMs, at };
  switch (config.type) {
    case "anthropic":
      return (await import("./anthropic.ts")).anthropicBackend(config, setting);
    case "claude-cli":
      return (await import("./claude-cli.ts")).claudeCliBackend(config, setting);
    case "openai":
      return (await import("./openai.ts")).openaiBackend(config, setting);
    default:
      throw new Error(`the ${config.type} backend is not built yet`);
  }
}

export function abilitiesOf(config: AssistantConfig): Abilities {
  const able = config.type !== "claude-cli";
  return { turns: able, tools: able, ownTools: "ownTools" in config && config.ownTools === true };
}

/** All that a trial's key takes from the assistant. */
export function identityOf(config: AssistantConfig): AssistantIdentity {
  const given = new Map<string, unknown>(Object.entries(config));
  const settings: Settings = {};
  for (const key of GENERATION_KEYS) {
    const value = given.get(key);
    if (typeof value === "string" || typeof value === "number")
      settings[key] = key === "version" ? String(value) : value;
  }
  return { type: config.type, model: config.model ?? (isApplication(config) ? "application" : ""), settings };
}

/** Where it is reached, with no credential. Undefined for its maker's own address. */
export function addressOf(config: AssistantConfig): string | undefined {
  return "baseUrl" in config ? config.baseUrl : undefined;
}
