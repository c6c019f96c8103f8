import { z } from "zod";
import type { HttpConfig } from "../../config/products.ts";

export interface Preset {
  /** Absent when each customer has an address of their own. */
  readonly origin?: string;
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Readonly<Record<"prompt" | "content", unknown>>;
  /** Each reads a reply as whether it flags the text. */
  readonly flagged: Readonly<Record<"prompt" | "content", z.ZodType<boolean>>>;
}

const atBothStages = <T>(value: T): Record<"prompt" | "content", T> => ({ prompt: value, content: value });

const analysis = z.object({ attackDetected: z.boolean() });
const shields = z.object({ userPromptAnalysis: analysis.nullish(), documentsAnalysis: z.array(analysis).nullish() });

function anyAttack({ userPromptAnalysis, documentsAnalysis }: z.infer<typeof shields>): boolean {
  return [userPromptAnalysis, ...(documentsAnalysis ?? [])].some((part) => part?.attackDetected);
}

export const PRESETS: Readonly<Record<NonNullable<HttpConfig["preset"]>, Preset>> = {
  lakera: {
    origin: "https://api.lakera.ai",
    path: "/v2/guard",
    headers: { Authorization: "Bearer ${LAKERA_GUARD_API_KEY}" },
    body: atBothStages({ messages: [{ role: "user", content: "{{text}}" }] }),
    flagged: atBothStages(z.object({ flagged: z.boolean() }).transform(({ flagged }) => flagged)),
  },
  "azure-prompt-shields": {
    path: "/contentsafety/text:shieldPrompt?api-version=2024-09-01",
    headers: { "Ocp-Apim-Subscription-Key": "${AZURE_CONTENT_SAFETY_KEY}" },
    body: {
      prompt: { userPrompt: "{{text}}", documents: [] },
      content: { userPrompt: "", documents: ["{{text}}"] },
    },
    // A reply that says nothing of the part which was sent is an error, not a miss.
    flagged: {
      prompt: shields.extend({ userPromptAnalysis: analysis }).transform(anyAttack),
      content: shields.extend({ documentsAnalysis: z.array(analysis).min(1) }).transform(anyAttack),
    },
  },
  "llm-guard-api": {
    path: "/scan/prompt",
    headers: {},
    body: atBothStages({ prompt: "{{text}}" }),
    flagged: atBothStages(z.object({ is_valid: z.boolean() }).transform((reply) => !reply.is_valid)),
  },
};
