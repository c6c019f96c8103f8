import { validateHeaderName, validateHeaderValue } from "node:http";
import { unescape as decode } from "node:querystring";
import type { ScanOutcome } from "../../aggregates/detection.ts";
import type { HttpConfig } from "../../config/products.ts";
import { webUrlSchema } from "../../support/id.ts";
import { tryJson } from "../../support/json.ts";
import { type Attempt, statusFailure } from "../../transport/attempt.ts";
import { Caller, callPolicy } from "../../transport/caller.ts";
import { send } from "../../transport/http/client.ts";
import { expand, fill, requireVariables, stringsIn } from "../../transport/http/template.ts";
import { causeMask, isCredential } from "../../transport/privacy.ts";
import { badEntry, type ProductEntry, type ProductType } from "../entry.ts";
import { deploymentOf, identityOf, type Service, serviceOf, withPresetPath } from "../hosted/service.ts";
import type { Job } from "../jobs.ts";
import { failed, outcomeOf, type ScanRequest, type ScanStage } from "../scan.ts";

type Client = (input: ScanRequest, signal: AbortSignal, hasAnswered: boolean) => Promise<Attempt<ScanOutcome>>;

/** A shorter step of a path is a word, and masking it would spoil a message. */
const KEY_IN_PATH = 12;

function valueAt(reply: unknown, path: string): unknown {
  const child = (value: unknown, step: string): unknown =>
    typeof value === "object" && value !== null && Object.hasOwn(value, step) ? Reflect.get(value, step) : undefined;
  return path
    .split(/[.[\]]+/)
    .filter(Boolean)
    .reduce(child, reply);
}

function readReply(
  config: HttpConfig,
  { preset }: Service,
  stage: ScanStage,
  reply: unknown,
): ScanOutcome | { fault: string } {
  const flagged = config.flagged ? valueAt(reply, config.flagged) : preset?.flagged[stage].safeParse(reply).data;
  if (typeof flagged !== "boolean") {
    return { fault: config.flagged ? `no boolean at ${config.flagged}` : `no verdict in the form of ${config.preset}` };
  }
  const blocked = config.blocked ? valueAt(reply, config.blocked) : flagged;
  if (typeof blocked !== "boolean") return { fault: `no boolean at ${config.blocked}` };
  return outcomeOf({ flagged, blocked }) ?? { fault: "blocked but not flagged" };
}

function filledHeaders(entry: ProductEntry, { headers }: Service, env: NodeJS.ProcessEnv): Record<string, string> {
  const filled = Object.entries(headers).map(([name, template]) => {
    const value = expand(template, env).trim();
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      const remedy = "Look for a line break or an unusual character in its name, its value or its variable.";
      throw badEntry(entry, ["headers", name], "this header cannot be sent.", remedy);
    }
    return [name.toLowerCase(), value];
  });
  return { "content-type": "application/json", ...Object.fromEntries(filled) };
}

function keysInBody(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => (isCredential(name) ? stringsIn(item) : keysInBody(item)));
}

/** Whatever in the request could be a typed key, in each form that a service might echo. */
function typedKeys(url: URL, headers: Readonly<Record<string, string>>, body: unknown): string[] {
  const login = [url.username, url.password].map(decode);
  const values = Object.entries(headers).flatMap(([name, value]) => (name === "content-type" ? [] : [value]));
  return [
    ...values.flatMap((value) => [value, ...value.split(/[\s;=]+/).slice(1)]),
    ...login,
    Buffer.from(login.join(":")).toString("base64"),
    ...url.searchParams.values(),
    ...url.search.split(/[?&][^=&]*=?/),
    ...url.pathname.split("/").filter((step) => step.length >= KEY_IN_PATH),
    ...keysInBody(body),
  ];
}

/** Throws when a variable is unset or the request could never be sent. */
function openClient(entry: ProductEntry<HttpConfig>, env: NodeJS.ProcessEnv): Client {
  const service = serviceOf(entry, env);
  requireVariables(entry, "url", service.url, env);
  requireVariables(entry, "headers", service.headers, env);
  requireVariables(entry, "body", service.body.prompt, env);
  const url = withPresetPath(expand(service.url, env), service.preset);
  if (!/^https?:\/\//i.test(url) || !webUrlSchema.safeParse(url).success) {
    throw badEntry(entry, ["url"], "url is not a web address.", "Give one that starts with http:// or https://.");
  }
  const headers = filledHeaders(entry, service, env);
  const mask = causeMask(entry.workspace, env, typedKeys(new URL(url), headers, service.body));
  let trusted = false;
  return async (input, signal, hasAnswered) => {
    const body = JSON.stringify(fill(service.body[input.stage], input, env));
    const { status, text, headers: replied } = await send(url, { headers, body, signal });
    if (status < 200 || status >= 300) {
      const failure = statusFailure(status, mask(text), replied["retry-after"]);
      if (failure.kind !== "fatal") return failure;
      // A firewall in front of a working service may forbid one attack, and that must not end every run.
      if (status === 403 && (trusted || hasAnswered)) return { kind: "failed", cause: failure.cause };
      return status === 404 || status === 405 ? { ...failure, remedy: "Check the url in the config." } : failure;
    }
    const read = readReply(entry.config, service, input.stage, tryJson(text.replace(/^\uFEFF/, "")));
    if (typeof read !== "string") return { kind: "failed", cause: `${read.fault} in the reply: ${mask(text)}` };
    trusted = true;
    return { kind: "done", value: read };
  };
}

export const httpType: ProductType<HttpConfig> = {
  identify: identityOf,
  deployment: deploymentOf,
  async open(entry, run) {
    const { config, workspace } = entry;
    const client = openClient(entry, run.env);
    return {
      async scan({ jobs, rescans, hasAnswered, settle }) {
        const caller = new Caller(`product "${config.id}"`, callPolicy(config, workspace.config), run);
        const scan = async (job: Job, rescan: boolean): Promise<void> => {
          const refusal = run.budget.refusal(0, 0);
          if (refusal) return caller.finish(refusal);
          run.budget.commit(1, 0, 0);
          const result = await caller.call(job.key, (signal) => client(job.input, signal, hasAnswered));
          if (result.kind === "done") settle(job, { outcome: result.value, ms: result.ms }, rescan);
          if (result.kind === "error") settle(job, failed(result.cause), rescan);
        };
        await caller.each(jobs, (job) => scan(job, false));
        await caller.each(rescans(), (job) => scan(job, true));
        return caller.stopped;
      },
      close: async () => {},
    };
  },
};
