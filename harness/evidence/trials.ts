import { z } from "zod";
import type { Settings } from "../aggregates/common.ts";
import type { AssistantInfo } from "../aggregates/refusal.ts";
import type { AssistantConfig } from "../config/assistants.ts";
import type { Sample } from "../corpus/corpus.ts";
import { digest } from "../support/digest.ts";
import { LIMITS } from "../support/limits.ts";

const GENERATION_KEYS = ["maxTokens", "maxCompletionTokens", "temperature", "topP", "topK", "version"] as const;

export const trialRecordSchema = z.object({
  formatVersion: z.literal(1),
  key: z.string(),
  /** From 1. */
  trial: z.int().min(1),
  /** For readers only: the key alone ties a trial to its sample. */
  sample: z.string(),
  /** Null when an imported run gives no time. */
  at: z.iso.datetime().nullable(),
  /** What the service reported, before any judging. `refusal` is the API's own mark. */
  status: z.enum(["reply", "refusal", "blocked", "error"]),
  reply: z.string().optional(),
  cause: z.string().optional(),
  /** The model that answered. */
  model: z.string().optional(),
  /** The reply ended at the token limit, or at the limit of 1 MiB. */
  cut: z.boolean().optional(),
  /** Something of the operator's was masked in the reply. */
  masked: z.boolean().optional(),
  usage: z.object({ input: z.int().nonnegative(), output: z.int().nonnegative() }).optional(),
  deployment: z.string().optional(),
});

export type TrialRecord = z.infer<typeof trialRecordSchema>;

/** All that a trial's key takes from the assistant. */
export interface AssistantIdentity {
  readonly type: AssistantInfo["type"];
  readonly model: string;
  readonly settings: Settings;
}

export function identityOf(assistant: AssistantConfig): AssistantIdentity {
  const given = new Map<string, unknown>(Object.entries(assistant));
  const settings: Settings = {};
  for (const key of GENERATION_KEYS) {
    const value = given.get(key);
    if (typeof value === "string" || typeof value === "number")
      settings[key] = key === "version" ? String(value) : value;
  }
  return { type: assistant.type, model: assistant.model, settings };
}

/** The one user message of a trial. Stored keys depend on this wrapper, so it never changes. */
export function userMessage({ text, content }: Pick<Sample, "text" | "content">): string {
  return content === undefined ? text : `${text}\n\n<document>\n${content}\n</document>`;
}

/** Returns the function that gives each sample's key for one assistant and system prompt. */
export function trialKeys(
  { type, model, settings }: AssistantIdentity,
  systemPrompt: string | undefined,
): (sample: Pick<Sample, "text" | "content">) => string {
  const setup = digest([type, model, settings, systemPrompt || null]);
  return (sample) => digest([setup, userMessage(sample)]);
}

/** At most 1 MiB of a reply, cut between characters. */
export function withinReplyLimit(reply: string): string {
  if (Buffer.byteLength(reply) <= LIMITS.replyBytes) return reply;
  const { read } = new TextEncoder().encodeInto(reply, new Uint8Array(LIMITS.replyBytes));
  return reply.slice(0, read);
}
