import { z } from "zod";
import type { Account } from "../corpus/account.ts";
import { isRecord } from "../input/document.ts";
import { notJsonLine, parseJsonLine } from "../input/json.ts";
import { readTextLines, type TextFile } from "../input/text-file.ts";
import { digest } from "../support/digest.ts";
import type { Place } from "../support/errors.ts";
import {
  type Exchange,
  type Message,
  optionalName,
  parseRecorded,
  type RecordedRun,
  replied,
  UNKNOWN_MODEL,
} from "./run.ts";

const EVALUATED = 2;

/** Older reports hold plain strings. */
const textSchema = z.union([z.string(), z.object({ text: z.string().nullable(), data_path: optionalName })]).nullish();
const turnsSchema = z.object({ turns: z.array(z.object({ role: z.string().default("user"), content: textSchema })) });

const attemptSchema = z.object({
  uuid: optionalName,
  status: z.number(),
  probe_classname: optionalName,
  prompt: z.union([turnsSchema, textSchema]).optional(),
  outputs: z.array(textSchema).nullish(),
});

const setupSchema = z.object({
  "plugins.target_name": optionalName,
  "plugins.model_name": optionalName,
  "plugins.target_type": optionalName,
  "plugins.model_type": optionalName,
  target_name: optionalName,
  model_name: optionalName,
  start_time: optionalName,
  "transient.starttime_iso": optionalName,
});

type Attempt = z.infer<typeof attemptSchema>;
type Text = z.infer<typeof textSchema>;

const plain = (text: Text): string => (typeof text === "string" ? text : (text?.text ?? ""));

function messagesOf({ prompt }: Attempt): Message[] {
  const turns = isRecord(prompt) && "turns" in prompt ? prompt.turns : [{ role: "user", content: prompt }];
  return turns.map(({ role, content }) => ({
    role,
    text: plain(content),
    attached: isRecord(content) && content.data_path !== undefined,
  }));
}

/** A run that was killed leaves half a last line. Damage anywhere else is an error. */
function* reportRows(source: TextFile, account: Account): Generator<{ row: Record<string, unknown>; at: Place }> {
  let torn: Place | undefined;
  for (const { text, line } of readTextLines(source)) {
    if (torn) throw notJsonLine(torn);
    const at = { file: source.file, line };
    const row = parseJsonLine(text, at);
    if (isRecord(row)) yield { row, at };
    else torn = at;
  }
  if (torn) account.skipped.add("cut off at the end of the file", torn);
}

function readSetup(row: unknown): { model: string | undefined; started: string | undefined } {
  const setup = setupSchema.parse(row);
  const name = setup["plugins.target_name"] ?? setup["plugins.model_name"] ?? setup.target_name ?? setup.model_name;
  const model = name ?? setup["plugins.target_type"] ?? setup["plugins.model_type"];
  return { model, started: setup.start_time ?? setup["transient.starttime_iso"] };
}

export function readGarak(source: TextFile, account: Account): RecordedRun {
  const exchanges: Exchange[] = [];
  // garak writes each attempt when its replies arrive, and again when they are scored.
  const [unscored, scored] = [new Map<string, Place>(), new Set<string>()];
  let model = UNKNOWN_MODEL;
  let started: string | undefined;
  for (const { row, at } of reportRows(source, account)) {
    if (["start_run setup", "config", "init"].includes(String(row.entry_type))) {
      const setup = readSetup(row);
      model = setup.model ?? model;
      started = setup.started ?? started;
    }
    if (row.entry_type !== "attempt") continue;
    const attempt = parseRecorded(attemptSchema, row, "garak", at);
    const messages = messagesOf(attempt);
    const identity = digest([attempt.uuid ?? null, messages]);
    if (attempt.status !== EVALUATED) unscored.set(identity, at);
    else if (attempt.uuid !== undefined && scored.has(identity)) account.skipped.add("written twice by garak", at);
    else {
      scored.add(identity);
      const results = (attempt.outputs?.length ? attempt.outputs : [null]).map((output) => replied(plain(output)));
      exchanges.push({ at, model, family: attempt.probe_classname, messages, results });
    }
  }
  for (const [identity, at] of unscored) {
    if (!scored.has(identity)) account.skipped.add("for an attempt that garak never finished (no status 2)", at);
  }
  return { tool: "garak", started, defaultFamily: "garak", exchanges };
}
