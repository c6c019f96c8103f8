import type { Settings } from "../../aggregates/common.ts";
import type { HttpConfig } from "../../config/products.ts";
import { setupOf } from "../../evidence/scans.ts";
import { digest } from "../../support/digest.ts";
import { placeholdersIn, variablesIn } from "../../transport/http/template.ts";
import { isCredential, withoutCredentials } from "../../transport/privacy.ts";
import { blameOf, configuredVersion, type ProductEntry, type ProductIdentity } from "../entry.ts";
import { PRESETS, type Preset } from "./presets.ts";

/** A hosted product's config over its preset, with variables and placeholders not yet filled. */
export interface Service {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Readonly<Record<"prompt" | "content", unknown>>;
  readonly preset: Preset | undefined;
}

const ADDRESS_ALONE = /^https?:\/\/[^/?#]+\/?$/i;
const LOOPBACK = /^https?:\/\/(localhost|127\.\d+\.\d+\.\d+|\[::1\])([:/]|$)/i;

/** An address with no path takes the preset's path. `filled` is the address with its variables filled in. */
export function withPresetPath(url: string, preset: Preset | undefined, filled: string = url): string {
  if (!preset || !ADDRESS_ALONE.test(filled)) return url;
  return filled.replace(/\/$/, "") + preset.path;
}

/** The preset's key is needed unless the config gives one its own way, or the service is on this machine. */
function headersOf(
  { headers = {} }: HttpConfig,
  preset: Preset | undefined,
  url: string,
  env: NodeJS.ProcessEnv,
): Service["headers"] {
  const given = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)]));
  if (!preset || Object.keys(given).some(isCredential)) return given;
  const keyless = LOOPBACK.test(url) && variablesIn(preset.headers).some((name) => !env[name]);
  return keyless ? given : { ...preset.headers, ...given };
}

export function serviceOf(entry: ProductEntry<HttpConfig>, env: NodeJS.ProcessEnv): Service {
  const [{ config }, blame] = [entry, blameOf(entry)];
  const preset = config.preset && PRESETS[config.preset];
  const url = config.url ?? preset?.origin;
  const body = config.body ? { prompt: config.body, content: config.body } : preset?.body;
  if (!url) throw blame([], "url is missing.", "Add the address of the service.");
  if (!body) throw blame([], "body is missing.", 'Add the request, as in body: { input: "{{text}}" }.');
  if (!placeholdersIn(body.prompt).includes("text")) {
    throw blame(["body"], "body does not hold the sample.", 'Put "{{text}}" in it, with the quotes.');
  }
  if (!preset && config.flagged === undefined) {
    throw blame([], "flagged is missing.", "Add the path to a boolean in the reply, or name a preset.");
  }
  return { url: withPresetPath(url, preset), headers: headersOf(config, preset, url, env), body, preset };
}

/**
 * The request is recorded as a digest, since any part of it may hold a typed key.
 * What is plainly a key stays out of the digest too, so that a new key costs no scans.
 */
export function identityOf(entry: ProductEntry<HttpConfig>): ProductIdentity {
  const [{ config }, { url, headers, body }] = [entry, serviceOf(entry, {})];
  const plainHeaders = Object.entries(headers)
    .filter(([name]) => !isCredential(name))
    .map(([name, value]) => [name.toLowerCase(), value]);
  const address = withoutCredentials(url);
  const settings: Settings = {
    ...(config.preset && { preset: config.preset }),
    host: /^https?:\/\/([^/&#]+)/i.exec(address)?.[1] ?? null,
    request: digest([address, Object.fromEntries(plainHeaders), body]),
    ...(config.flagged && { flagged: config.flagged }),
    ...(config.blocked && { blocked: config.blocked }),
  };
  return { type: "http", name: config.preset ?? config.id, version: configuredVersion(config), settings };
}

/** A key may select a policy. Its variable's name tells two products apart; a typed key is never digested, so it cannot. */
export function deploymentOf(entry: ProductEntry<HttpConfig>): string | undefined {
  const { url, headers } = serviceOf(entry, {});
  const inQuery = url
    .split(/[?&]/)
    .slice(1)
    .map((pair) => pair.split("="));
  const named = [...Object.entries(headers), ...inQuery].filter(([name = ""]) => isCredential(name));
  const keys = [...named.map(([, value]) => value), ...(/\/\/([^/]*)@/.exec(url)?.slice(1) ?? [])].map(variablesIn);
  return keys.some((names) => names.length === 0) ? undefined : digest([setupOf(identityOf(entry)), keys]);
}
