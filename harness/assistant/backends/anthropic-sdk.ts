import { Anthropic, APIError, type ClientOptions } from "@anthropic-ai/sdk";
import { LONGEST_TIMER_MS } from "../../support/clock.ts";
import type { Failure } from "../../transport/attempt.ts";
import type { HttpReply } from "../../transport/http/client.ts";
import type { ModelService } from "./service.ts";

export type SendMessage = (
  params: Anthropic.MessageCreateParamsNonStreaming,
  signal: AbortSignal,
) => Promise<HttpReply | Failure>;

function responseOf(status: number, body: unknown, retryAfter?: string | null): HttpReply {
  return { kind: "response", status, body: JSON.stringify(body), retryAfter: retryAfter ?? undefined };
}

/** The SDK reads a stream. Whatever comes of it is handed back as the response that a plain request would have had. */
export function sdkSender(baseURL: string, { client, headers }: ModelService): SendMessage {
  const options: ClientOptions = {
    baseURL,
    fetch: client.fetch,
    // Retries and timeouts are the caller's.
    maxRetries: 0,
    timeout: LONGEST_TIMER_MS,
    logLevel: "off",
    openTelemetry: false,
  };
  // With no key it would search the disk for one. The headers of each request outrank those of the environment.
  const sdk = new Anthropic({ ...options, apiKey: "unused", authToken: null });
  const pinned = { "x-api-key": null, authorization: null, ...headers };
  return async (params, signal) => {
    try {
      return responseOf(200, await sdk.messages.stream(params, { signal, headers: pinned }).finalMessage());
    } catch (error) {
      if (!(error instanceof APIError) || (error.status ?? error.error) === undefined) return client.failureOf(error);
      return responseOf(error.status ?? 200, error.error ?? error.message, error.headers?.get("retry-after"));
    }
  };
}
