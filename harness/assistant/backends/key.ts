import { MarginbenchError } from "../../support/errors.ts";
import type { OldSetting as BackendSetting } from "./index.ts";

export function optionalKey(variable: string, { env, at }: BackendSetting): string | undefined {
  const key = env[variable]?.trim();
  if (!key || /^[\x20-\x7e]+$/.test(key)) return key || undefined;
  throw new MarginbenchError(`${variable} holds a character that no key has.`, { at, remedy: "Set it again." });
}

export function requireKey(variable: string, setting: BackendSetting): string {
  const key = optionalKey(variable, setting);
  if (key) return key;
  throw new MarginbenchError(`this assistant needs a key, and ${variable} is not set.`, {
    at: setting.at,
    remedy: `Set ${variable} in the environment, or add "offline: true" to use only the recorded replies.`,
  });
}
