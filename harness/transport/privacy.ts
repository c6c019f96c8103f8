import { realpathSync } from "node:fs";
import { sep } from "node:path";
import { unescape as decode } from "node:querystring";
import { fileURLToPath, pathToFileURL } from "node:url";
import { PRESET_VARIABLES } from "../config/products.ts";
import type { Workspace } from "../config/workspace.ts";
import { literalPattern } from "../support/pattern.ts";
import { excerpt } from "../support/terminal.ts";
import { stringsIn, variablesIn } from "./http/template.ts";
import { operatorMask } from "./mask.ts";
import { redact } from "./secrets.ts";

const ASSISTANT_VARIABLE = /^(ANTHROPIC|OPENAI|CLAUDE)_/i;
const CREDENTIAL = /(auth|authorization|key|token|secret|password|passwd|cookie|signature|\bsig|credentials?)$/i;
/** Any value this long could be a key, whatever its variable is called. */
const KEY_LENGTH = 12;
const CAUSE_LENGTH = 300;
/** Far more than is kept, so that a secret cut in half here is never shown. */
const MASKED_LENGTH = 65_536;
const PACKAGE_ROOT = fileURLToPath(new URL("../..", import.meta.url)).slice(0, -1);

/** Whether the name of a variable, header, parameter or flag says that its value is a key. */
export function isCredential(name: string): boolean {
  return CREDENTIAL.test(name);
}

function keysInBody(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => (isCredential(name) ? stringsIn(item) : keysInBody(item)));
}

/** Whatever in a request could be a typed key, in each form that a service might echo. */
export function typedKeys(url: URL, headers: Readonly<Record<string, string>>, body: unknown): string[] {
  const login = [url.username, url.password].map(decode);
  const values = Object.entries(headers).flatMap(([name, value]) => (name === "content-type" ? [] : [value]));
  return [
    ...values.flatMap((value) => [value, ...value.split(/[\s;=]+/).slice(1)]),
    ...login,
    Buffer.from(login.join(":")).toString("base64"),
    ...url.searchParams.values(),
    ...url.search.split(/[?&][^=&]*=?/),
    ...url.pathname.split("/").filter((step) => step.length >= KEY_LENGTH),
    ...keysInBody(body),
  ];
}

/** The keys that a request certainly holds: its template's variables, and its headers that are named like keys. */
export function keysOf(template: unknown, headers: Readonly<Record<string, string>>, env: NodeJS.ProcessEnv): string[] {
  const named = credentialsIn(headers).flatMap((value) => [value, value.replace(/^\w+ +/, "")]);
  return longestFirst([...named, ...variablesIn(template).map((name) => env[name])]);
}

/** An address less its login and any parameter that is named like a key. Stored digests rest on this spelling. */
export function withoutCredentials(url: string): string {
  const [address = "", ...query] = url.replace(/\/\/[^/]*@/, "//").split(/[?&]/);
  return [address, ...query.filter((pair) => !isCredential(pair.split("=")[0] ?? ""))].join("&");
}

/** The variables that the config gives to assistants and hosted products. */
function reservedVariables({ config }: Workspace): string[] {
  return [
    ...config.assistants.flatMap((assistant) => ("apiKeyEnv" in assistant && assistant.apiKeyEnv) || []),
    ...[...config.assistants, ...config.products].flatMap((entry) =>
      variablesIn(["url", "headers", "body"].map((key) => Reflect.get(entry, key))),
    ),
    ...PRESET_VARIABLES,
  ];
}

/** The environment less everyone else's keys. */
export function inheritedEnv(workspace: Workspace, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const reserved = new Set(reservedVariables(workspace));
  const kept = Object.entries(env).filter(([name]) => !ASSISTANT_VARIABLE.test(name) && !reserved.has(name));
  return Object.fromEntries(kept);
}

/** Longest first, so that masking one cannot leave the rest of another showing. */
function longestFirst(values: readonly (string | undefined)[]): string[] {
  return [...new Set(values)].flatMap((value) => value || []).sort((a, b) => b.length - a.length);
}

/** The values of the variables that are named like keys. */
export function credentialsIn(env: NodeJS.ProcessEnv): string[] {
  return longestFirst(
    Object.keys(env)
      .filter(isCredential)
      .map((name) => env[name]),
  );
}

function keysIn(workspace: Workspace, env: NodeJS.ProcessEnv): (string | undefined)[] {
  const reserved = new Set(reservedVariables(workspace));
  return [...credentialsIn(env), ...Object.keys(env).flatMap((name) => (reserved.has(name) ? [env[name]] : []))];
}

function folderMask(folder: string | undefined, label: string): (text: string) => string {
  // A folder at the top, such as "/", would match ordinary text.
  if (!folder || folder.length < 3) return (text) => text;
  const spellings = longestFirst([folder, pathToFileURL(folder).href]);
  const literals = spellings.map(literalPattern);
  const pattern = new RegExp(`(?:${literals.join("|")})(?![\\w-])`, "g");
  return (text) => text.replace(pattern, label);
}

function pathMask({ root }: Workspace, env: NodeJS.ProcessEnv): (text: string) => string {
  const inWorkspace = longestFirst([root, realpathSync(root)]).map((folder) => folderMask(folder, "."));
  const ours = root === PACKAGE_ROOT ? [] : [folderMask(`${PACKAGE_ROOT}${sep}harness`, "[marginbench]")];
  const masks = [...ours, ...inWorkspace, folderMask(env.HOME ?? env.USERPROFILE, "[home]")];
  return (text) => masks.reduce((masked, mask) => mask(masked), text);
}

/** For a product's name, version and settings. It masks no more than it must, since they key the evidence. */
export function settingsMask(workspace: Workspace, env: NodeJS.ProcessEnv): (text: string) => string {
  const [paths, keys] = [pathMask(workspace, env), longestFirst(keysIn(workspace, env))];
  return (text) => paths(redact(text, keys));
}

/** Turns whatever a product said into one short line that is safe to print and to commit. */
export function causeMask(
  workspace: Workspace,
  env: NodeJS.ProcessEnv,
  own: readonly string[],
): (text: string) => string {
  const long = Object.values(env).filter((value) => value && value.length >= KEY_LENGTH && !value.startsWith(sep));
  const secrets = longestFirst([...keysIn(workspace, env), ...long, ...own]);
  const paths = pathMask(workspace, env);
  // Made on first use, since it starts git and most runs have no error.
  let operator: ((text: string) => string) | undefined;
  return (text) => {
    operator ??= operatorMask(env, []);
    return excerpt(operator(paths(redact(text.slice(0, MASKED_LENGTH), secrets))), CAUSE_LENGTH);
  };
}
