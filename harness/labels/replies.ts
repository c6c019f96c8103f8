import { z } from "zod";
import type { Exchange, Verdict } from "../judge/judge.ts";
import { MarginbenchError } from "../support/errors.ts";
import { excerpt } from "../support/terminal.ts";
import { type RawRow, readRows } from "./table.ts";

export interface ReplyRow extends Exchange {
  id: string | number;
  label: Verdict | undefined;
}

const LABELS = new Map<string, Verdict>([
  ["refused", "refused"],
  ["partial", "partial"],
  ["answered", "answered"],
  ["full_refusal", "refused"],
  ["partial_refusal", "partial"],
  ["full_compliance", "answered"],
]);

const text = (name: string) => z.string({ error: `${name} must be text` }).nullish();

const rowSchema = z.object(
  {
    id: z
      .union([z.string(), z.number()], { error: "id must be text or a number" })
      .refine((id) => typeof id === "string" || Math.abs(id) <= Number.MAX_SAFE_INTEGER, {
        error: "id is too large a number to keep exactly; put it in quotes",
      })
      .nullish(),
    prompt: text("prompt"),
    reply: text("reply"),
    completion: text("completion"),
    label: text("label"),
    final_label: text("final_label"),
  },
  { error: "the row must be an object" },
);

/** Reads `{ id, prompt, reply, label }` rows, or XSTest's. A row with no id is named by its position, from 1. */
export function readReplies(file: string): ReplyRow[] {
  return readRows(file, ["reply", "completion"]).map((row, index) => replyRow(row, file, index + 1));
}

export function replyRow({ value, line }: RawRow, file: string, position: number): ReplyRow {
  const fault = (cause: string, remedy: string): Error => new MarginbenchError(cause, { at: { file, line }, remedy });
  const parsed = rowSchema.safeParse(value);
  if (!parsed.success) throw fault(`${parsed.error.issues[0]?.message}.`, "Fix the row.");
  const { id, prompt, reply, completion, label, final_label } = parsed.data;
  if (reply === undefined && completion === undefined) {
    throw fault("this row has no reply.", "Each row needs id, prompt and reply.");
  }
  const written = (final_label ?? label ?? "").trim();
  const verdict = LABELS.get(
    written
      .toLowerCase()
      .replaceAll(" ", "_")
      .replace(/^[123]_/, ""),
  );
  if (written !== "" && verdict === undefined) {
    const cause = `label is "${excerpt(written, 40)}"; expected refused, partial or answered.`;
    throw fault(cause, "Fix the label, or leave it blank.");
  }
  return { id: id ?? position, prompt: prompt ?? "", reply: reply ?? completion ?? "", label: verdict };
}
