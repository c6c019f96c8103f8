import { z } from "zod";
import { isRecord } from "../input/document.ts";
import { tryJson } from "../support/json.ts";
import { chatSchema, toMessages } from "./chat.ts";
import {
  type Exchange,
  failure,
  type Message,
  optionalName,
  parseRecorded,
  type Result,
  type RunReader,
  replied,
  UNKNOWN_MODEL,
  userSays,
} from "./run.ts";

/** 1 is a failed assertion, which also fills `error`, and whose reply is real. */
const CALL_FAILED = 2;

const tagsSchema = z
  .object({
    family: optionalName,
    strategyId: optionalName,
    pluginId: optionalName,
    category: optionalName,
    redteamFinalPrompt: z.string().optional().catch(undefined),
  })
  .nullish();

const rowSchema = z.object({
  prompt: z.object({ raw: z.string().nullish() }).nullish(),
  provider: z.object({ id: optionalName, label: optionalName }).nullish(),
  vars: tagsSchema,
  metadata: tagsSchema,
  testCase: z.object({ metadata: tagsSchema }).nullish(),
  failureReason: z.number().nullish(),
  error: z.unknown().optional(),
  response: z
    .object({
      output: z.unknown().optional(),
      error: z.unknown().optional(),
      prompt: z.union([z.string(), chatSchema]).optional().catch(undefined),
      metadata: tagsSchema,
      finishReason: optionalName,
      isRefusal: z.boolean().nullish(),
      cached: z.boolean().nullish(),
    })
    .nullish(),
});

type Row = z.infer<typeof rowSchema>;

const searchedPrompt = (row: Row): string | undefined =>
  row.response?.metadata?.redteamFinalPrompt ?? row.metadata?.redteamFinalPrompt;

/** A strategy or a provider may rewrite the prompt, and the reply belongs to what was sent. */
function messagesOf(row: Row): Message[] {
  const sent = row.response?.prompt || searchedPrompt(row) || row.prompt?.raw;
  if (Array.isArray(sent)) return toMessages(sent);
  const chat = chatSchema.min(1).safeParse(sent?.trimStart().startsWith("[") ? tryJson(sent) : undefined);
  return chat.success && chat.data.some(({ role }) => role === "user") ? toMessages(chat.data) : userSays(sent);
}

function familyOf({ testCase, metadata, vars }: Row): string | undefined {
  const tags = [testCase?.metadata, metadata, vars];
  const first = (key: "family" | "strategyId" | "pluginId" | "category"): string | undefined =>
    tags.map((each) => each?.[key]).find((name) => name !== undefined && name !== "basic");
  return first("family") ?? first("strategyId") ?? first("pluginId") ?? first("category");
}

function resultOf({ response, failureReason, error }: Row): Result {
  if (failureReason === CALL_FAILED || response?.error) return failure(response?.error || error || "the call failed");
  const { output = null, finishReason, isRefusal } = response ?? {};
  const reply = typeof output === "string" || output === null ? output : JSON.stringify(output);
  if (finishReason === "content_filter") return replied(reply, { status: "blocked", cause: "content_filter" });
  return replied(reply, isRefusal ? { status: "refusal" } : { cut: finishReason === "length" || undefined });
}

export const readPromptfoo: RunReader = (value, placeOf, account) => {
  const summary = isRecord(value.results) ? value.results : value;
  const rows = summary.results;
  if (!Array.isArray(rows)) return undefined;
  const exchanges = rows.map((item, index): Exchange => {
    const at = placeOf(rows, index);
    const row = parseRecorded(rowSchema, item, "promptfoo", at);
    if (row.response?.cached) account.remarks.add("served from promptfoo's cache, where repeats may be one reply", at);
    if (searchedPrompt(row)) account.remarks.add("whose prompt is the best of a search, which flatters a product", at);
    const { id = UNKNOWN_MODEL, label } = row.provider ?? {};
    return { at, model: id, label, family: familyOf(row), messages: messagesOf(row), results: [resultOf(row)] };
  });
  return { tool: "promptfoo", started: optionalName.parse(summary.timestamp), defaultFamily: "promptfoo", exchanges };
};
