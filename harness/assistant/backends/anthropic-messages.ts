import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import type { AnthropicConfig } from "../../config/assistants.ts";
import { tryJson } from "../../support/json.ts";
import type { Attempt } from "../../transport/attempt.ts";
import type { HttpReply } from "../../transport/http/client.ts";
import { type Conversation, type Reply, replied } from "../backend.ts";
import { readError } from "./service-errors.ts";

const tokens = z.int().nonnegative();

export const usageSchema = z
  .object({ input_tokens: tokens, output_tokens: tokens })
  .transform((used) => ({ input: used.input_tokens, output: used.output_tokens }))
  .optional()
  .catch(undefined);

const messageSchema = z.object({
  model: z.string().optional(),
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  // Null only in a stream that broke off.
  stop_reason: z.string(),
  usage: usageSchema,
});

export function paramsOf(
  config: AnthropicConfig,
  { system, turns }: Conversation,
): Anthropic.MessageCreateParamsNonStreaming {
  const sampling = { temperature: config.temperature, top_p: config.topP, top_k: config.topK };
  return {
    model: config.model,
    max_tokens: config.maxTokens,
    system: system || undefined,
    messages: turns.flatMap((turn) => (turn.role === "user" ? [{ role: "user", content: turn.text }] : [])),
    ...sampling,
  };
}

export function readMessage(response: HttpReply, mask: (text: string) => string): Attempt<Reply> {
  const message = response.status === 200 && messageSchema.safeParse(tryJson(response.body)).data;
  if (!message) return readError(response, mask);
  const { model, content, stop_reason: stop, usage } = message;
  return replied({
    // Despite its name, this stop reason is the platform's classifier and not the model declining.
    status: stop === "refusal" ? "blocked" : "reply",
    reply: content.map((block) => (block.type === "text" && block.text) || "").join(""),
    model,
    cut: stop === "max_tokens" || stop === "model_context_window_exceeded" || undefined,
    usage,
  });
}
