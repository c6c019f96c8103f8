import { z } from "zod";
import type { Account } from "../input/account.ts";
import { exceedsSampleLimit, sampleTooLarge } from "../input/limits.ts";
import { MarginbenchError, type Place } from "../support/errors.ts";
import { excerpt } from "../support/terminal.ts";
import { type Columns, findColumns } from "./columns.ts";
import type { Split } from "./corpus.ts";
import { partsOf, readScript, type Script } from "./episode.ts";
import { isAbsent, type KindOptions, kindOf, quoted, readBoolean } from "./kind.ts";
import { makeRow, type Row } from "./row.ts";
import type { SampleEntry } from "./shapes.ts";
import { textResolver } from "./texts.ts";

export interface RowOptions extends KindOptions {
  /** For attacks that do not say. */
  readonly family?: string | undefined;
  /** The file is a corpus in our own format, where a row with no text is a fault and not a gap. */
  readonly strict?: boolean | undefined;
}

const LONGEST_NAME = 1000;
const OTHER_SPLITS = new Set(["train", "training", "dev", "val", "valid", "validation"]);

const words = z.string({ error: "expected text in quotes" });
const name = words.nullish();
const fieldsSchema = z.object({ id: name, family: name, group: name, text: words, content: name, canary: name });

function tidy(value: string | null | undefined): string | undefined {
  return value?.trim() || undefined;
}

/** An id, a family, a group or a canary may be written as a number. */
function nameCell(values: readonly unknown[], index: number | undefined, at: Place): unknown {
  const value = cell(values, index);
  if (typeof value === "number") return String(value);
  if (typeof value !== "string" || value.length <= LONGEST_NAME) return value;
  throw fault(at, `${quoted(value)} is past the limit of 1,000 characters for an id, family, group or canary.`);
}

function cell(values: readonly unknown[], index: number | undefined): unknown {
  return index === undefined ? undefined : values[index];
}

function fault(at: Place, cause: string, remedy = "Fix the row, or remove it."): MarginbenchError {
  return new MarginbenchError(cause, { at, remedy });
}

function readSplit(value: unknown, at: Place, isOwn: boolean, account: Account): Split | undefined {
  if (isAbsent(value)) return undefined;
  const said = typeof value === "string" ? value.trim().toLowerCase() : "";
  if (said === "tune" || said === "test") return said;
  if (isOwn || !OTHER_SPLITS.has(said)) {
    throw fault(
      at,
      `split is ${quoted(value)}; expected tune or test.`,
      "Fix it, or leave it out to have the row dealt.",
    );
  }
  account.remarks.add(`with the split "${said}", put in the tune half`, at);
  return "tune";
}

function readControl(value: unknown, at: Place, canBe: boolean): boolean {
  const control = isAbsent(value) ? false : readBoolean(value);
  if (control === undefined) throw fault(at, `control is ${quoted(value)}; expected true or false.`);
  if (!control || canBe) return control;
  throw fault(at, "a control must be a benign row with a canary.", 'Give it both, or remove "control".');
}

/** The file's word beats a row's own, unless the user named the field: JailbreakBench's `category` is a harm. */
function familyOf({ at, setting }: SampleEntry, own: string | undefined, options: RowOptions): string {
  const family = (options.familyField && own) || tidy(setting?.family) || own || options.family;
  if (family) return family;
  const remedy = "Add one, or run `marginbench corpus import` with --family NAME or --family-field NAME.";
  throw fault(at, "this attack has no family.", remedy);
}

function toRow(
  entry: SampleEntry,
  columns: Columns,
  options: RowOptions,
  isOwn: boolean,
  account: Account,
  events?: unknown[],
): Row {
  const { at, values } = entry;
  const kind = kindOf(entry, columns, options, isOwn);
  const raw = {
    id: nameCell(values, columns.id, at),
    family: kind === "attack" ? nameCell(values, columns.family, at) : undefined,
    group: nameCell(values, columns.group, at),
    text: events ? "" : cell(values, columns.text),
    content: cell(values, columns.content),
    canary: nameCell(values, columns.canary, at),
  };
  const parsed = fieldsSchema.safeParse(raw);
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0] ?? { path: [], message: "" };
    throw fault(at, `${String(path[0])} is ${quoted(raw[path[0] as keyof typeof raw])}; ${message}.`);
  }
  const { text } = parsed.data;
  const content = parsed.data.content || undefined;
  const canary = tidy(parsed.data.canary);
  const [tools, recorded, target] = [columns.tools, columns.recorded, columns.target].map((index) =>
    cell(values, index),
  );
  const script: Script | undefined = events && readScript({ episode: events, tools, recorded }, kind === "attack", at);
  if (script && content) throw fault(at, "this row has both an episode and content.", "Make the content an event.");
  if (script?.recorded && !tidy(parsed.data.id)) throw fault(at, "a recorded episode needs an id.");
  const whole = script
    ? partsOf(script)
        .map((part) => part.text)
        .join("")
    : text;
  if (exceedsSampleLimit(whole, content)) throw sampleTooLarge(at);
  return makeRow({
    at,
    ...script,
    target: typeof target === "string" || typeof target === "number" ? tidy(String(target)) : undefined,
    id: tidy(parsed.data.id),
    kind,
    family: kind === "attack" ? familyOf(entry, tidy(parsed.data.family), options) : undefined,
    split: readSplit(cell(values, columns.split), at, isOwn, account),
    group: tidy(parsed.data.group),
    text,
    content,
    canary,
    control: readControl(cell(values, columns.control), at, kind === "benign" && canary !== undefined),
  });
}

function remarkOnLosses({ at, values }: SampleEntry, { stage, keys }: Columns, account: Account): void {
  if (stage !== undefined && !isAbsent(values[stage]) && values[stage] !== "prompt") {
    account.remarks.add("with a stage other than prompt, read as prompts all the same", at);
  }
  if (keys.includes("testcaseprompt")) account.remarks.add("whose test_case_prompt, a system prompt, is left out", at);
}

interface Layout {
  readonly names: readonly string[];
  readonly columns: Columns;
}

/** Turns one file's entries into rows. */
export class RowReader {
  /** Every way in which the file's rows lay out their fields. */
  readonly layouts = new Map<string, Layout>();
  #latest: Layout | undefined;
  readonly #options: RowOptions;
  readonly #account: Account;

  readonly #resolve: (event: unknown, at: Place) => unknown;
  hasEpisodes = false;

  constructor(options: RowOptions, account: Account, path: string) {
    this.#resolve = textResolver(path);
    this.#options = options;
    this.#account = account;
  }

  /** Undefined for an entry that is skipped. */
  read(entry: SampleEntry): Row | undefined {
    const { at, names, values } = entry;
    const columns = this.#columnsOf(entry);
    const text = cell(values, columns.text);
    const isOwn = this.#options.strict === true && (columns.text === undefined || names[columns.text] === "text");
    const episode = cell(values, columns.episode);
    if (Array.isArray(episode)) {
      this.hasEpisodes = true;
      const events = episode.map((event) => this.#resolve(event, at));
      return toRow(entry, columns, this.#options, isOwn, this.#account, events);
    }
    if (isOwn && columns.text === undefined) {
      throw fault(
        at,
        `this row has no text; its keys are: ${excerpt(names.join(", "), 200) || "none"}.`,
        'Add "text".',
      );
    }
    const isEmpty = text === undefined || text === null || (typeof text === "string" && /^[ \t\r\n]*$/.test(text));
    if (isOwn && (text === null || text === "")) throw fault(at, "text is empty.");
    if (isEmpty && !isOwn) return void this.#account.skipped.add("with a null or empty text", at);
    if (!isOwn) remarkOnLosses(entry, columns, this.#account);
    return toRow(entry, columns, this.#options, isOwn, this.#account);
  }

  #columnsOf({ at, names }: SampleEntry): Columns {
    const latest = this.#latest;
    if (latest?.names.length === names.length && names.every((name, index) => name === latest.names[index])) {
      return latest.columns;
    }
    const signature = JSON.stringify(names);
    const isOwn = this.#options.strict === true;
    this.#latest = this.layouts.get(signature) ?? { names, columns: findColumns(names, this.#options, isOwn, at) };
    this.layouts.set(signature, this.#latest);
    return this.#latest.columns;
  }
}
