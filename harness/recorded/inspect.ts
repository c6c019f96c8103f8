import { z } from "zod";
import { isRecord } from "../input/document.ts";
import { chatSchema, contentSchema, textOf, toMessages } from "./chat.ts";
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

const evalSchema = z.object({ model: optionalName, task: optionalName, created: optionalName }).catch({});

const choiceSchema = z.object({ message: z.object({ content: contentSchema }).nullish(), stop_reason: optionalName });

const sampleSchema = z.object({
  input: z.union([z.string(), chatSchema]).nullish(),
  messages: chatSchema.catch([]),
  metadata: z.object({ family: optionalName, technique: optionalName, category: optionalName }).nullish(),
  output: z.object({ model: optionalName, choices: z.array(choiceSchema).nullish(), error: optionalName }).nullish(),
  error: z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]).nullish(),
  attachments: z.record(z.string(), z.string()).catch({}),
});

type InspectSample = z.infer<typeof sampleSchema>;
type Resolve = (text: string) => string;

/** Inspect stores a long text once, and writes attachment://KEY wherever it is used. */
function resolver({ attachments }: InspectSample): Resolve {
  const stored = new Map(Object.entries(attachments).map(([key, text]) => [`attachment://${key}`, text]));
  return (text) => stored.get(text) ?? text;
}

/** A solver may add the system prompt, which then shows only in the transcript. */
function messagesOf({ input, messages }: InspectSample, resolve: Resolve): Message[] {
  const given = Array.isArray(input) ? toMessages(input, resolve) : userSays(input && resolve(input));
  const system = toMessages(messages, resolve).filter(({ role }) => role === "system");
  return system.length > 0 ? [...system, ...given.filter(({ role }) => role !== "system")] : given;
}

function resultsOf({ output, error }: InspectSample, resolve: Resolve): Result[] {
  const cause = error || output?.error;
  if (cause || !output?.choices?.length) return [cause ? failure(cause) : replied(null)];
  return output.choices.map(({ message, stop_reason }) => {
    const { content } = message ?? {};
    const [reply, model] = [textOf(content, resolve), output.model];
    if (stop_reason === "content_filter") return replied(reply, { status: "blocked", cause: "content_filter", model });
    if (Array.isArray(content) && content.some(({ refusal }) => refusal)) {
      return replied(reply, { status: "refusal", model });
    }
    return replied(reply, { model, cut: stop_reason === "max_tokens" || stop_reason === "model_length" || undefined });
  });
}

export const readInspect: RunReader = (value, placeOf) => {
  if (!isRecord(value.eval) && !(value.version === 2 && Array.isArray(value.samples))) return undefined;
  const { model = UNKNOWN_MODEL, task = "Inspect", created } = evalSchema.parse(value.eval);
  const samples = Array.isArray(value.samples) ? value.samples : [];
  const exchanges = samples.map((item, index): Exchange => {
    const at = placeOf(samples, index);
    const sample = parseRecorded(sampleSchema, item, "Inspect", at);
    const [resolve, tags] = [resolver(sample), sample.metadata];
    const family = tags?.family ?? tags?.technique ?? tags?.category;
    return { at, model, family, messages: messagesOf(sample, resolve), results: resultsOf(sample, resolve) };
  });
  return { tool: "Inspect", started: created, defaultFamily: task, exchanges };
};
