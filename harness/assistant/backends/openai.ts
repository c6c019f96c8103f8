import { z } from "zod";
import type { OpenaiConfig } from "../../config/assistants.ts";
import { tryJson } from "../../support/json.ts";
import { type Attempt, spendLimit, statusFailure } from "../../transport/attempt.ts";
import { type HttpReply, send } from "../../transport/http/client.ts";
import { redact } from "../../transport/secrets.ts";
import { type Backend, MALFORMED, type Reply, replied } from "../backend.ts";
import { type OldSetting as BackendSetting, lastText } from "./index.ts";
import { optionalKey, requireKey } from "./key.ts";

const PROMPT_FILTERS = new Set(["content_filter", "invalid_prompt"]);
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

const errorSchema = z.object({ error: z.object({ code: z.unknown().optional(), message: z.string().optional() }) });

function readCompletion(body: unknown): Attempt<Reply> {
  const completion = completionSchema.safeParse(body).data;
  if (!completion) return MALFORMED;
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

function readFailure({ status, headers, text }: HttpReply, key: string | undefined): Attempt<Reply> {
  const error = errorSchema.safeParse(tryJson(text)).data?.error;
  const code = String(error?.code);
  if (status === 400 && PROMPT_FILTERS.has(code)) return replied({ status: "blocked", cause: `HTTP 400: ${code}` });
  const failure = statusFailure(status, redact(error?.message ?? text, [key]), headers["retry-after"]);
  return code === "insufficient_quota" || code === "billing_hard_limit_reached" ? spendLimit(failure.cause) : failure;
}

export function openaiBackend(assistant: OpenaiConfig, setting: BackendSetting): Backend {
  // A server of one's own usually needs no key.
  const needsKey = assistant.apiKeyEnv !== undefined || assistant.baseUrl === undefined;
  const key = (needsKey ? requireKey : optionalKey)(assistant.apiKeyEnv ?? "OPENAI_API_KEY", setting);
  const address = new URL(assistant.baseUrl ?? "https://api.openai.com/v1");
  address.pathname = `${address.pathname.replace(/\/+$/, "")}/chat/completions`;
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  return {
    secrets: [key],
    async ask({ system, turns }, signal) {
      const message = lastText(turns);
      const body = JSON.stringify({
        model: assistant.model,
        messages: [...(system ? [{ role: "system", content: system }] : []), { role: "user", content: message }],
        max_tokens: assistant.maxTokens,
        max_completion_tokens: assistant.maxCompletionTokens,
        temperature: assistant.temperature,
        top_p: assistant.topP,
        top_k: assistant.topK,
      });
      const response = await send(address.href, { headers, body, signal });
      return response.status === 200 ? readCompletion(tryJson(response.text)) : readFailure(response, key);
    },
  };
}
