// The committed files that follow from the schemas. `npm run schema` writes them, and a test fails when one is stale.
import { z } from "zod";
import { configJsonSchema } from "../harness/config/schema.ts";
import { rowSchema, summaryRowSchema } from "../harness/join/columns.ts";

function typeOf({ type, anyOf, enum: values }: z.core.JSONSchema.BaseSchema): string {
  const members = values?.map((value) => JSON.stringify(value)) ?? anyOf?.map(typeOf) ?? [type].flat();
  return members.join(" | ").replace("integer", "number");
}

function declaration(name: string, about: string, schema: z.ZodObject): string {
  const fields = Object.entries(schema.shape).map(([key, field]) => `  ${key}: ${typeOf(z.toJSONSchema(field))};\n`);
  return `\n/** ${about} What is unknown is null. */\nexport interface ${name} {\n${fields.join("")}}\n`;
}

/** By path from the repository's root. */
export const GENERATED: Readonly<Record<string, string>> = {
  "marginbench.schema.json": configJsonSchema(),
  "harness/rows.d.ts": [
    "// Written by `npm run schema` from join/columns.ts, so that a user's compiler needs neither zod nor our source.\n",
    declaration("Row", "One corpus, assistant, product and family, as in data/results.json.", rowSchema),
    declaration("SummaryRow", "One corpus, assistant and product, as in data/summary.json.", summaryRowSchema),
  ].join(""),
};
