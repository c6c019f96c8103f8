import type { Settings } from "../../aggregates/common.ts";
import type { LocalConfig } from "../../config/products.ts";
import type { RunContext } from "../../support/reporter.ts";
import { expand, requireVariables, variablesIn } from "../../transport/http/template.ts";
import { causeMask, inheritedEnv, isCredential, settingsMask } from "../../transport/privacy.ts";
import { Launcher } from "../../transport/process/launcher.ts";
import type { Entry } from "../run.ts";

const LEAST_STARTUP_MS = 15_000;

/** What every type of local product is given to run with. */
export interface Host {
  readonly launcher: Launcher;
  readonly env: NodeJS.ProcessEnv;
  readonly timeoutMs: number;
  readonly startupMs: number;
  /** Its `env`, as far as that can be recorded. */
  readonly settings: Settings;
  maskCause(text: string): string;
  maskSetting(text: string): string;
}

/** Any text could be a typed key or a path of this machine, so only numbers and booleans are recorded. */
function envSettings({ env }: LocalConfig): Settings {
  if (!env) return {};
  const recorded = Object.entries(env).map(([name, value]) => {
    const isPlain = /^(true|false|-?[\d.]{1,11})$/.test(String(value)) && !isCredential(name);
    return [name, isPlain ? String(value) : "[not recorded]"];
  });
  return { env: Object.fromEntries(recorded) };
}

export function hostFor(entry: Entry<LocalConfig>, context: RunContext): Host {
  const { workspace, config } = entry;
  requireVariables(entry, "env", config.env, context.env);
  const given = Object.entries(config.env ?? {}).map(
    ([name, value]) => [name, expand(String(value), context.env)] as const,
  );
  const env = { ...inheritedEnv(workspace, context.env), ...Object.fromEntries(given) };
  const secrets = [
    ...given.map(([, value]) => value),
    ...variablesIn(config.env).flatMap((name) => context.env[name] ?? []),
  ];
  const timeoutMs = config.timeoutMs ?? workspace.config.timeoutMs;
  return {
    launcher: new Launcher(workspace.root, env, context.signal),
    env,
    timeoutMs,
    startupMs: ("startupMs" in config && config.startupMs) || Math.max(timeoutMs, LEAST_STARTUP_MS),
    settings: envSettings(config),
    maskCause: causeMask(workspace, context.env, secrets),
    maskSetting: settingsMask(workspace, context.env),
  };
}
