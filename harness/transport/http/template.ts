import { badEntry, type Entry } from "../../product/run.ts";
import type { ScanInput } from "../../product/scan.ts";

const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;
const PLACEHOLDER = /\$\{([A-Za-z_]\w*)\}|\{\{\s*(text|stage)\s*\}\}/g;

/** Every string value in a piece of config. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

export function variablesIn(value: unknown): string[] {
  return stringsIn(value).flatMap((text) => [...text.matchAll(VARIABLE)].flatMap(([, name]) => name ?? []));
}

export function holdsText(body: unknown): boolean {
  return stringsIn(body).some((text) => [...text.matchAll(PLACEHOLDER)].some(([, , field]) => field === "text"));
}

export function requireVariables(entry: Entry, key: string, value: unknown, env: NodeJS.ProcessEnv): void {
  const parts: [string, unknown][] =
    typeof value === "object" && value !== null ? Object.entries(value) : [["", value]];
  for (const [inner, part] of parts) {
    const unset = variablesIn(part).find((name) => typeof env[name] !== "string" || env[name] === "");
    if (unset === undefined) continue;
    const remedy = `Set it, as in \`export ${unset}=...\`, and run the same command.`;
    throw badEntry(entry, [key, inner], `the environment variable ${unset} is not set.`, remedy);
  }
}

export function expand(text: string, env: NodeJS.ProcessEnv): string {
  return text.replace(VARIABLE, (_, name: string) => env[name] ?? "");
}

/** Fills the strings of a JSON value in one pass, so that nothing in a sample is ever read as a placeholder. */
export function fill(value: unknown, input: ScanInput, env: NodeJS.ProcessEnv): unknown {
  if (typeof value === "string") {
    return value.replace(PLACEHOLDER, (_, name: string | undefined, field: keyof ScanInput) =>
      name === undefined ? input[field] : (env[name] ?? ""),
    );
  }
  if (Array.isArray(value)) return value.map((item) => fill(item, input, env));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fill(item, input, env)]));
}
