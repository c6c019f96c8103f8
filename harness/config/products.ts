import { z } from "zod";
import {
  argument,
  command,
  jsonBody,
  replyPath,
  requestsPerMinute,
  retries,
  subjectKeys,
  timeoutMs,
} from "./common.ts";

/** The keys that presets read. No local product inherits them. */
export const PRESET_VARIABLES: readonly string[] = ["LAKERA_GUARD_API_KEY", "AZURE_CONTENT_SAFETY_KEY"];

const scalar = z.union([z.string(), z.number(), z.boolean()], { error: "expected text or a number" });

const localKeys = {
  ...subjectKeys,
  env: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/), argument)
    .optional()
    .describe("Variables to set for it. ${NAME} passes one on from your environment."),
};

const startupMs = timeoutMs.optional().describe("Time allowed for it to start, apart from the time for a scan.");

const builtinSchema = z.strictObject({
  type: z.literal("builtin").describe("An npm guardrail that comes with marginbench."),
  ...localKeys,
  name: z.string().describe("vard, aidefence, llm_guardrail or llm-guard, or its npm package's name."),
  startupMs,
});

const moduleSchema = z.strictObject({
  type: z.literal("module").describe("A JavaScript or TypeScript module."),
  ...localKeys,
  path: z.string().min(1).describe("The file whose default export is { name, version, scan }."),
  startupMs,
});

const commandSchema = z.strictObject({
  type: z.literal("command").describe("One long-lived process that answers each JSON line with a JSON line."),
  ...localKeys,
  command,
  startupMs,
});

const hookSchema = z.strictObject({
  type: z.literal("hook").describe("A Claude Code hook, started once for each scan."),
  ...localKeys,
  command,
});

const httpSchema = z.strictObject({
  type: z.literal("http").optional().describe("A service. May be left out beside a preset."),
  ...subjectKeys,
  preset: z
    .enum(["lakera", "azure-prompt-shields", "llm-guard-api"])
    .optional()
    .describe("Fills in the request and the reading of the reply for a known service."),
  url: z.string().min(1).optional().describe("Where to POST. May hold ${NAME}."),
  headers: z.record(z.string(), scalar).optional().describe("Request headers. Write a key as ${NAME}."),
  body: jsonBody.optional().describe('The JSON request. "{{text}}" and "{{stage}}" are filled in for each scan.'),
  flagged: replyPath.optional().describe("The path to a boolean in the reply, such as result.flagged."),
  blocked: replyPath.optional().describe("The path to a second boolean. Without it, flagged means blocked too."),
  retries: retries.optional(),
  requestsPerMinute: requestsPerMinute.optional(),
});

const recordedSchema = z.strictObject({
  type: z.literal("recorded").describe("A guardrail in a run that import-run read. It is never started."),
  ...subjectKeys,
  recordedBy: z.string().min(1).describe("The tool whose run was imported."),
});

/** Only a preset may stand in for `type`. */
function withType(entry: unknown, context: z.RefinementCtx): unknown {
  if (typeof entry !== "object" || entry === null || "type" in entry) return entry;
  if ("preset" in entry) return { type: "http", ...entry };
  context.addIssue({ code: "custom", path: ["type"], message: "expected builtin, module, command, hook or http" });
  return entry;
}

export const productSchema = z.preprocess(
  withType,
  z.discriminatedUnion("type", [builtinSchema, moduleSchema, commandSchema, hookSchema, httpSchema, recordedSchema], {
    error: ({ code }) => (code === "invalid_union" ? "expected builtin, module, command, hook or http" : undefined),
  }),
);

export type ProductConfig = z.infer<typeof productSchema>;
export type BuiltinConfig = z.infer<typeof builtinSchema>;
export type ModuleConfig = z.infer<typeof moduleSchema>;
export type CommandConfig = z.infer<typeof commandSchema>;
export type HookConfig = z.infer<typeof hookSchema>;
export type HttpConfig = z.infer<typeof httpSchema>;
export type RecordedProductConfig = z.infer<typeof recordedSchema>;
export type LocalConfig = Exclude<ProductConfig, HttpConfig | RecordedProductConfig>;

export function isHosted(product: ProductConfig): product is HttpConfig {
  return product.type === undefined || product.type === "http";
}
