import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import { excerpt } from "../../support/terminal.ts";
import type { Attempt } from "../../transport/attempt.ts";
import { redact } from "../../transport/secrets.ts";
import { type Batches, type BatchStatus, type Conversation, MALFORMED, type Reply } from "../backend.ts";
import { outputFilterBlock, readFailure, readMessage } from "./anthropic-replies.ts";

const batchSchema = z
  .object({
    id: z.string().min(1),
    processing_status: z.string(),
    request_counts: z.record(z.string(), z.number()).default({}),
    created_at: z.string().default(""),
  })
  .transform(
    (batch): BatchStatus => ({
      id: batch.id,
      ended: batch.processing_status === "ended",
      requests: Object.values(batch.request_counts).reduce((sum, count) => sum + count, 0),
      createdAt: Date.parse(batch.created_at),
    }),
  );

const resultSchema = z.object({
  custom_id: z.string(),
  result: z.object({ type: z.string(), message: z.unknown().optional(), error: z.unknown().optional() }),
});

function readResult({ type, message, error }: z.infer<typeof resultSchema>["result"], key: string): Reply {
  if (type === "succeeded") {
    const read = readMessage(message);
    return read.kind === "done" ? read.value : { status: "error", cause: read.cause };
  }
  const detail = error === undefined ? "" : redact(JSON.stringify(error), [key]);
  return outputFilterBlock(detail) ?? { status: "error", cause: excerpt(`the batch request ${type} ${detail}`, 300) };
}

export function anthropicBatches(
  { messages: { batches } }: Anthropic,
  key: string,
  paramsOf: (prompt: Conversation) => Anthropic.MessageCreateParamsNonStreaming,
): Batches {
  async function attempt<T>(schema: z.ZodType<T>, request: Promise<unknown>): Promise<Attempt<T>> {
    try {
      const parsed = schema.safeParse(await request);
      return parsed.success ? { kind: "done", value: parsed.data } : MALFORMED;
    } catch (error) {
      return readFailure(error, key);
    }
  }
  return {
    submit(prompts, signal) {
      const requests = [...prompts].map(([id, prompt]) => ({ custom_id: id, params: paramsOf(prompt) }));
      return attempt(batchSchema, batches.create({ requests }, { signal }));
    },
    status: (id, signal) => attempt(batchSchema, batches.retrieve(id, {}, { signal })),
    recent(signal) {
      const page = batches.list({ limit: 100 }, { signal });
      return attempt(
        z.array(batchSchema),
        page.then(({ data }) => data),
      );
    },
    async collect(id, take, signal) {
      try {
        for await (const line of await batches.results(id, {}, { signal })) {
          const entry = resultSchema.safeParse(line).data;
          if (!entry) return MALFORMED;
          take(entry.custom_id, readResult(entry.result, key));
        }
        return signal.aborted ? MALFORMED : { kind: "done", value: undefined };
      } catch (error) {
        return readFailure(error, key);
      }
    },
  };
}
