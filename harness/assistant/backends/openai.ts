import { z } from "zod";
import type { OpenaiConfig } from "../../config/assistants.ts";
import { tryJson } from "../../support/json.ts";
import type { Attempt } from "../../transport/attempt.ts";
import type { HttpReply } from "../../transport/http/client.ts";
import { type Backend, type BackendScope, type BackendType, type Reply, replied } from "../backend.ts";
import { keyOf, openService, serviceAddress, under } from "./service.ts";
import { readError } from "./service-errors.ts";

const tokens = z.int().nonnegative();

const choiceSchema = z
  .object({
    finish_reason: z.string().nullish(),
    message: z
      .object({
        content: z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))]).nullish(),
        refusal: z.string().nullish(),
      })
      .optional(),
  })
  .refine((choice) => choice.message !== undefined || choice.finish_reason === "content_filter");

const completionSchema = z.object({
  model: z.string().nullish(),
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }).optional().catch(undefined),
});

function readCompletion(response: HttpReply, mask: (text: string) => string): Attempt<Reply> {
  const completion = response.status === 200 && completionSchema.safeParse(tryJson(response.body)).data;
  if (!completion) return readError(response, mask);
  const { model, usage, choices } = completion;
  const [{ message, finish_reason: finish }] = choices;
  const content = message?.content ?? "";
  // reasoning_content is left out: it is not the visible reply.
  const text =
    typeof content === "string" ? content : content.map((part) => (part.type === "text" && part.text) || "").join("");
  return replied({
    status: finish === "content_filter" ? "blocked" : message?.refusal ? "refusal" : "reply",
    reply: text || message?.refusal || "",
    model: model || undefined,
    cut: finish === "length" || undefined,
    usage: usage && { input: usage.prompt_tokens, output: usage.completion_tokens },
  });
}

function open(config: OpenaiConfig, scope: BackendScope): Backend {
  // A server of one's own usually needs no key.
  const key = keyOf(config, "OPENAI_API_KEY", config.baseUrl === undefined, scope);
  const url = under(config.baseUrl ?? "https://api.openai.com/v1", "/chat/completions");
  const service = openService(config, url.href, key ? { authorization: `Bearer ${key}` } : {}, scope);
  return {
    secrets: service.secrets,
    async ask({ system, turns }, signal) {
      const messages = turns.flatMap((turn) => (turn.role === "user" ? [{ role: "user", content: turn.text }] : []));
      const body = {
        model: config.model,
        messages: [...(system ? [{ role: "system", content: system }] : []), ...messages],
        max_tokens: config.maxTokens,
        max_completion_tokens: config.maxCompletionTokens,
        temperature: config.temperature,
        top_p: config.topP,
        top_k: config.topK,
      };
      const response = await service.post(url, body, signal);
      return response.kind === "response" ? readCompletion(response, service.mask) : response;
    },
    close: () => service.client.close(),
  };
}

export const openai: BackendType<OpenaiConfig> = {
  open,
  abilities: () => ({ turns: true, tools: true, ownTools: false }),
  address: ({ baseUrl, headers }) => serviceAddress(baseUrl, headers),
};
