import { z } from "zod";
import { MarginbenchError } from "../../support/errors.ts";
import { type Attempt, type Failure, spendLimit, statusFailure, transportFailure } from "../../transport/attempt.ts";
import { redact } from "../../transport/secrets.ts";
import { MALFORMED, type Reply, replied } from "../backend.ts";
import { sdk } from "./anthropic-sdk.ts";

const OUTPUT_FILTER = /output blocked by content filtering policy/i;
const SPEND_LIMIT = /enforced_spend_limit_reached|(?:usage|spend|spending)[ _](?:limit|cap)|credit balance/i;
const tokens = z.int().nonnegative();

const messageSchema = z.object({
  model: z.string().optional(),
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  // Null only in a stream that broke off.
  stop_reason: z.string(),
  usage: z.object({ input_tokens: tokens, output_tokens: tokens }).optional().catch(undefined),
});

export function readMessage(body: unknown): Attempt<Reply> {
  const message = messageSchema.safeParse(body).data;
  if (!message) return MALFORMED;
  const { model, content, stop_reason: stop, usage } = message;
  return replied({
    // Despite its name, this stop reason is the platform's classifier and not the model declining.
    status: stop === "refusal" ? "blocked" : "reply",
    reply: content.map((block) => (block.type === "text" && block.text) || "").join(""),
    model,
    cut: stop === "max_tokens" || stop === "model_context_window_exceeded" || undefined,
    usage: usage && { input: usage.input_tokens, output: usage.output_tokens },
  });
}

/** The output filter reports itself as an error, though it is an outcome. */
export function outputFilterBlock(errorText: string): Reply | undefined {
  return OUTPUT_FILTER.test(errorText)
    ? { status: "blocked", cause: "the output filter stopped the reply" }
    : undefined;
}

export function readFailure(error: unknown, key: string): Failure {
  if (error instanceof MarginbenchError) throw error;
  if (error instanceof SyntaxError) return MALFORMED;
  if (!(error instanceof sdk.APIError) || error.status === undefined) {
    const failure = transportFailure(error);
    return { ...failure, cause: redact(failure.cause, [key]) };
  }
  const detail = redact(error.apiMessage ?? error.message, [key]);
  const failure = statusFailure(error.status, detail, error.headers?.get("retry-after"));
  const body = JSON.stringify(error.error ?? error.message);
  const capped = error.status === 429 ? /spend_limit/.test(body) : error.status === 400 && SPEND_LIMIT.test(body);
  return capped ? spendLimit(failure.cause) : failure;
}
