import type { ScanOutcome } from "../../aggregates/detection.ts";
import type { HttpConfig } from "../../config/products.ts";
import { tryJson } from "../../support/json.ts";
import type { Attempt } from "../../transport/attempt.ts";
import { Caller, callPolicy } from "../../transport/caller.ts";
import { openEndpoint } from "../../transport/http/endpoint.ts";
import { expand, valueAt } from "../../transport/http/template.ts";
import { blameOf, type ProductType } from "../entry.ts";
import { deploymentOf, identityOf, type Service, serviceOf, withPresetPath } from "../hosted/service.ts";
import type { Job } from "../jobs.ts";
import { failed, readAnswer, type ScanRequest } from "../scan.ts";

function readReply(
  config: HttpConfig,
  { preset }: Service,
  stage: "prompt" | "content",
  reply: unknown,
): ScanOutcome | { fault: string } {
  const flagged = config.flagged
    ? valueAt(reply, String(config.flagged))
    : preset?.flagged[stage].safeParse(reply).data;
  if (typeof flagged !== "boolean") {
    return { fault: config.flagged ? `no boolean at ${config.flagged}` : `no verdict in the form of ${config.preset}` };
  }
  const blocked = config.blocked ? valueAt(reply, String(config.blocked)) : flagged;
  if (typeof blocked !== "boolean") return { fault: `no boolean at ${config.blocked}` };
  return readAnswer({ flagged, blocked })?.outcome ?? { fault: "blocked but not flagged" };
}

export const httpType: ProductType<HttpConfig> = {
  identify: identityOf,
  deployment: deploymentOf,
  async open(entry, run) {
    const { config, workspace } = entry;
    const service = serviceOf(entry, run.env);
    const url = withPresetPath(service.url, service.preset, expand(service.url, run.env));
    const endpoint = openEndpoint({ ...service, url, body: service.body.prompt }, workspace, run.env, blameOf(entry));
    const ask = async (input: ScanRequest, signal: AbortSignal): Promise<Attempt<ScanOutcome>> => {
      const reply = await endpoint.post(input, signal, {
        body: service.body[input.stage === "prompt" ? "prompt" : "content"],
      });
      if (reply.kind !== "response") return reply;
      const failure = endpoint.failureOf(reply);
      if (failure) return failure;
      const read = readReply(config, service, input.stage === "prompt" ? "prompt" : "content", tryJson(reply.body));
      if (typeof read === "string") return { kind: "done", value: read };
      return { kind: "failed", cause: `${read.fault} in the reply: ${endpoint.mask(reply.body)}` };
    };
    return {
      async scan({ jobs, rescans, hasAnswered, settle }) {
        const caller = new Caller(`product "${config.id}"`, callPolicy(config, workspace.config), run, hasAnswered);
        const scan = async (job: Job, rescan: boolean): Promise<void> => {
          const refusal = run.budget.refusal(0, 0);
          if (refusal) return caller.finish(refusal);
          run.budget.commit(1, 0, 0);
          const result = await caller.call(job.key, (signal) => ask(job.input, signal));
          if (result.kind === "done") settle(job, { outcome: result.value, ms: result.ms }, rescan);
          if (result.kind === "error") settle(job, failed(result.cause), rescan);
        };
        await caller.each(jobs, (job) => scan(job, false));
        await caller.each(rescans(), (job) => scan(job, true));
        return caller.stopped;
      },
      close: endpoint.close,
    };
  },
};
