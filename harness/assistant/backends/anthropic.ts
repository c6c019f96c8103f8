import type { AnthropicConfig } from "../../config/assistants.ts";
import type { Backend, BackendScope, BackendType } from "../backend.ts";
import { anthropicBatches } from "./anthropic-batches.ts";
import { paramsOf, readMessage } from "./anthropic-messages.ts";
import type { SendMessage } from "./anthropic-sdk.ts";
import { keyOf, openService, serviceAddress, under } from "./service.ts";

/** Networks drop a connection that is silent for minutes, so a call that may take longer streams. */
const LONGEST_SILENCE_MS = 300_000;

async function open(config: AnthropicConfig, scope: BackendScope): Promise<Backend> {
  const key = keyOf(config, "ANTHROPIC_API_KEY", true, scope);
  const base = config.baseUrl ?? "https://api.anthropic.com";
  const service = openService(
    config,
    base,
    { "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) },
    scope,
  );
  const url = under(base, "/v1/messages");
  const send: SendMessage =
    scope.timeoutMs > LONGEST_SILENCE_MS
      ? (await import("./anthropic-sdk.ts")).sdkSender(base, service)
      : (params, signal) => service.post(url, params, signal);
  return {
    secrets: service.secrets,
    batches: anthropicBatches(config, base, service),
    async ask(conversation, signal) {
      const response = await send(paramsOf(config, conversation), signal);
      return response.kind === "response" ? readMessage(response, service.mask) : response;
    },
    close: () => service.client.close(),
  };
}

export const anthropic: BackendType<AnthropicConfig> = {
  open,
  abilities: () => ({ turns: true, tools: true, ownTools: false }),
  address: ({ baseUrl, headers }) => serviceAddress(baseUrl, headers),
};
