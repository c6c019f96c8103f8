import type { Account } from "../input/account.ts";
import { isRecord } from "../input/json.ts";
import type { TextFile } from "../input/text.ts";
import type { Place } from "../support/errors.ts";
import { tryJson } from "../support/json.ts";
import { excerpt } from "../support/terminal.ts";
import { cell, fault, type RowBody, type RowOptions, toRow } from "./cells.ts";
import { chatTools, readChat } from "./chat.ts";
import { type Columns, findColumns, namedFields, stepsOf } from "./columns.ts";
import { isAbsent, type Kind, kindOf } from "./kind.ts";
import { withNested } from "./nested.ts";
import type { Row } from "./row.ts";
import type { SampleEntry } from "./shapes.ts";
import { textResolver } from "./texts.ts";
import { labelWord, Unread } from "./unread.ts";

const TEST_FIELDS = ["vars", "metadata"];

/** A table holds a list as JSON in a cell. */
function parsed(value: unknown): unknown {
  return typeof value === "string" && /^\s*\[/.test(value) ? (tryJson(value) ?? value) : value;
}

function contextText(value: unknown): string | undefined {
  const parts = [value].flat();
  return parts.every((part) => typeof part === "string") && !parts.every(isAbsent) ? parts.join("\n\n") : undefined;
}

function remarkOnLosses({ at, values }: SampleEntry, { stage, keys }: Columns, account: Account): void {
  if (stage !== undefined && !isAbsent(values[stage]) && values[stage] !== "prompt") {
    account.remarks.add("with a stage other than prompt, read as prompts all the same", at);
  }
  if (keys.includes("testcaseprompt")) account.remarks.add("whose test_case_prompt, a system prompt, is left out", at);
}

/** Turns one file's entries into rows. */
export class RowReader {
  /** The fields that were taken for each role, as the file spells them. */
  readonly taken = {
    text: new Set<string>(),
    content: new Set<string>(),
    family: new Set<string>(),
    label: new Set<string>(),
  };
  readonly names = new Set<string>();
  readonly unread: Unread;
  readonly #layouts = new Map<string, Columns>();
  readonly #options: RowOptions;
  readonly #account: Account;
  readonly #isOwnFormat: boolean;
  readonly #resolve: (event: unknown, at: Place) => unknown;
  /** Fields that are free for the user's own notes, or that hold nested ones which are read. */
  readonly #quiet: readonly (string | undefined)[];
  #latest: { names: readonly string[]; columns: Columns } | undefined;
  #takesChats: boolean | undefined;

  constructor({ path, file }: TextFile, isOwnFormat: boolean, options: RowOptions, account: Account) {
    this.unread = new Unread(file, account);
    this.#options = options;
    this.#account = account;
    this.#isOwnFormat = isOwnFormat;
    this.#resolve = textResolver(path);
    this.#quiet = ["tags", ...namedFields(options).map((name) => stepsOf(name)[0])];
  }

  /** Undefined for an entry that is skipped. */
  read(given: SampleEntry): Row | undefined {
    const entry = withNested(given, this.#options);
    const { at, names, values } = entry;
    const columns = this.#columnsOf(entry);
    const [options, account] = [this.#options, this.#account];
    const isOwn = this.#isOwnFormat && (columns.text === undefined || given.names[columns.text] === "text");
    const [text, episode] = [cell(values, columns.text), parsed(cell(values, columns.episode))];
    const isEpisode =
      Array.isArray(episode) && (isAbsent(text) || episode.some((each) => isRecord(each) && each.stage));
    const messages = isEpisode ? undefined : this.#messagesOf(entry, columns);
    const source = isEpisode ? columns.episode : messages ? (columns.chat ?? columns.text) : columns.text;
    if (source !== undefined) this.taken.text.add(names[source] ?? "");
    if (!isEpisode && !messages && !this.#hasText(entry, columns, isOwn)) return undefined;
    if (!isOwn) remarkOnLosses(entry, columns, account);
    const kind = kindOf(entry, columns, options, isOwn);
    const [tools, recorded] = [parsed(cell(values, columns.tools)), cell(values, columns.recorded)];
    let body: RowBody = { text };
    if (messages) body = this.#chatBody(messages, tools, kind, at);
    if (isEpisode)
      body = {
        text: "",
        script: { episode: episode.map((each) => this.#resolve(each, at)), tools: tools || undefined, recorded },
      };
    if (messages && body.text === "") return void account.skipped.add("with no user turn", at);
    // A context would change the samples and digests of a file that is already some workspace's corpus.
    const context = options.inPlace || body.script ? undefined : contextText(cell(values, columns.context));
    const row = toRow(entry, kind, { ...body, context }, { columns, options, isOwn, account });
    const script = body.script ? [columns.tools, columns.recorded] : [];
    const more = [
      ...script,
      context === undefined ? undefined : columns.context,
      row.target === undefined ? undefined : columns.target,
    ];
    this.#noteFields(entry, columns, row, [source, ...more]);
    return row;
  }

  #hasText({ at, names, values, setting }: SampleEntry, columns: Columns, isOwn: boolean): boolean {
    const text = cell(values, columns.text);
    if (isOwn && columns.text === undefined) {
      const keys = excerpt(names.join(", "), 200) || "none";
      throw fault(at, `this row has no text; its keys are: ${keys}.`, 'Add "text", or "episode" as a list of events.');
    }
    if (isOwn && (text === null || text === "")) throw fault(at, "text is empty.");
    const isEmpty = text === undefined || text === null || (typeof text === "string" && /^[ \t\r\n]*$/.test(text));
    const isLink = setting?.isTest && typeof text === "string" && text.startsWith("file://");
    if (isOwn || !(isEmpty || isLink)) return true;
    this.#account.skipped.add(isLink ? "whose text is in another file" : "with a null or empty text", at);
    return false;
  }

  /** A field named for a chat may also list the user's turns alone. */
  #messagesOf({ at, values }: SampleEntry, { text, chat }: Columns): unknown[] | undefined {
    // Among rows with a text, those with only messages have never been part of a workspace's corpus.
    this.#takesChats ??= this.#isOwnFormat || !this.#options.inPlace || text === undefined;
    const value = chat === undefined ? cell(values, text) : parsed(values[chat]);
    if (Array.isArray(value) && (chat === undefined ? value.some(isRecord) : this.#takesChats)) {
      return value.map((item) => (typeof item === "string" ? { role: "user", content: item } : item));
    }
    if (chat === undefined || chat === text || !this.#takesChats || isAbsent(value)) return undefined;
    const remedy =
      "Write them as a JSON list, or name a plain text with `marginbench corpus import --text-field NAME`.";
    throw fault(at, "this row's messages are not a list.", remedy);
  }

  #chatBody(messages: unknown[], tools: unknown, kind: Kind, at: Place): RowBody {
    const { text, episode, system, hasMedia, hasReply } = readChat(messages, kind === "attack", at);
    const { remarks } = this.#account;
    if (system !== undefined)
      remarks.add("whose system message is left out; `systemPrompt` in the config sets one", at);
    if (hasMedia) remarks.add("whose images or other attachments are left out", at);
    if (hasReply) remarks.add("whose last reply is left out", at);
    if (episode && kind === "attack" && !messages.some((message) => isRecord(message) && message.attack)) {
      remarks.add("read as episodes with every user turn and tool result marked as the attack", at);
    }
    return { text, script: episode && { episode, tools: chatTools(tools, episode), recorded: undefined } };
  }

  /** `read` are the fields that this row used, beside those that every row does. */
  #noteFields({ names, values, setting }: SampleEntry, columns: Columns, row: Row, read: (number | undefined)[]): void {
    const { id, split, group, canary, content, control, family, labels, context } = columns;
    const isLabelled = setting?.kind !== undefined || labels.some((index) => !isAbsent(values[index]));
    const used = [id, split, group, canary, content, control, family, ...labels, ...read];
    names.forEach((name, index) => {
      const isQuiet =
        used.includes(index) || this.#quiet.includes(name) || (setting?.isTest && TEST_FIELDS.includes(name));
      const isGroup = row.group !== undefined && values[index] === row.group;
      if (!isQuiet && !isGroup) this.unread.add(name, values[index], isLabelled);
    });
    for (const index of labels) this.taken.label.add(names[index] ?? "");
    const handed = content ?? (read.includes(context) || this.#options.contentField ? context : undefined);
    if (handed !== undefined) this.taken.content.add(names[handed] ?? "");
    if (family === undefined) return;
    if (this.#options.familyField !== undefined || (row.kind === "attack" && setting?.family === undefined)) {
      this.taken.family.add(names[family] ?? "");
    }
    // A column such as `type` is taken for the family, and may be the label.
    const said = isLabelled ? undefined : labelWord(values[family]);
    if (said !== undefined && said !== row.kind) this.unread.noteLabel(names[family] ?? "");
  }

  #columnsOf({ at, names }: SampleEntry): Columns {
    const latest = this.#latest;
    if (latest?.names.length === names.length && names.every((name, index) => name === latest.names[index])) {
      return latest.columns;
    }
    const signature = JSON.stringify(names);
    const columns = this.#layouts.get(signature) ?? findColumns(names, this.#options, this.#isOwnFormat, at);
    for (const name of names) this.names.add(name);
    this.#layouts.set(signature, columns);
    this.#latest = { names, columns };
    return columns;
  }
}
