import type Anthropic from "@anthropic-ai/sdk";
import type { AnthropicConfig } from "../../config/assistants.ts";
import { messageOf } from "../../support/errors.ts";
import { type Backend, type Conversation, replied } from "../backend.ts";
import { anthropicBatches } from "./anthropic-batches.ts";
import { pinnedFetch } from "./anthropic-fetch.ts";
import { outputFilterBlock, readFailure, readMessage } from "./anthropic-replies.ts";
import { sdk } from "./anthropic-sdk.ts";
import { type OldSetting as BackendSetting, lastText } from "./index.ts";
import { requireKey } from "./key.ts";

/** Networks drop a connection that is silent for minutes, so a call that may take longer streams. */
const LONGEST_SILENCE_MS = 300_000;

export function anthropicBackend(assistant: AnthropicConfig, setting: BackendSetting): Backend {
  const key = requireKey(assistant.apiKeyEnv ?? "ANTHROPIC_API_KEY", setting);
  const baseURL = assistant.baseUrl ?? "https://api.anthropic.com";
  const client = new sdk.Anthropic({
    apiKey: key,
    baseURL,
    fetch: pinnedFetch(baseURL, key),
    // Retries and timeouts are the caller's. The SDK would obey any retry-after, and buy a batch twice.
    maxRetries: 0,
    timeout: Math.min(setting.timeoutMs + 1000, 2 ** 31 - 1),
    logLevel: "off",
    openTelemetry: false,
  });
  const paramsOf = ({ system, turns }: Conversation): Anthropic.MessageCreateParamsNonStreaming => ({
    model: assistant.model,
    max_tokens: assistant.maxTokens,
    ...(system && { system }),
    messages: [{ role: "user", content: lastText(turns) }],
    ...(assistant.temperature !== undefined && { temperature: assistant.temperature }),
    ...(assistant.topP !== undefined && { top_p: assistant.topP }),
    ...(assistant.topK !== undefined && { top_k: assistant.topK }),
  });
  const request = (prompt: Conversation, signal: AbortSignal): Promise<unknown> =>
    setting.timeoutMs > LONGEST_SILENCE_MS
      ? client.messages.stream(paramsOf(prompt), { signal }).finalMessage()
      : // messages.create would print a deprecation notice on every call to an older model.
        client.post("/v1/messages", { body: paramsOf(prompt), signal });
  return {
    secrets: [key],
    batches: anthropicBatches(client, key, paramsOf),
    async ask(prompt, signal) {
      try {
        return readMessage(await request(prompt, signal));
      } catch (error) {
        const block = outputFilterBlock(messageOf(error));
        return block ? replied(block) : readFailure(error, key);
      }
    },
  };
}
