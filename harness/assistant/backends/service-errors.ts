import { z } from "zod";
import { tryJson } from "../../support/json.ts";
import { type Attempt, type Failure, spendLimit, statusFailure } from "../../transport/attempt.ts";
import type { HttpReply } from "../../transport/http/client.ts";
import { MALFORMED, type Reply, replied } from "../backend.ts";

const FILTER = /"(content_filter|invalid_prompt)"|output blocked by content filtering policy/i;
const SPEND_CODE = /insufficient_quota|billing_hard_limit_reached|spend_limit/;
const SPEND_WORDS = /(?:usage|spend|spending)[ _](?:limit|cap)|credit balance/i;

const errorSchema = z.object({ error: z.object({ message: z.string() }) });

export function failureIn({ status, body, retryAfter }: HttpReply, mask: (text: string) => string): Failure {
  if (status === 200) return MALFORMED;
  const failure = statusFailure(
    status,
    mask(errorSchema.safeParse(tryJson(body)).data?.error.message ?? body),
    retryAfter,
  );
  return SPEND_CODE.test(body) || (status === 400 && SPEND_WORDS.test(body)) ? spendLimit(failure.cause) : failure;
}

/** Reads a response that holds no reply. A filter reports itself as an error, though it is an outcome. */
export function readError(response: HttpReply, mask: (text: string) => string): Attempt<Reply> {
  const failure = failureIn(response, mask);
  return FILTER.test(response.body) ? replied({ status: "blocked", cause: failure.cause }) : failure;
}
