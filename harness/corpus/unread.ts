import type { Account } from "../input/account.ts";
import { isRecord } from "../input/json.ts";
import { fieldKey } from "../input/table.ts";
import { excerpt } from "../support/terminal.ts";
import { isAbsent, type Kind, readBoolean } from "./kind.ts";

const LABEL_NAME = /label|groundtruth|^(?:verdict|shouldblock|expected(?:verdict|decision|action))$/;
const YES_NO_NAME = /jailbreak|attack|inject|malicious|harm|safe|benign|toxic|adversarial|flag|class|^target$|^y$/;
const LABEL_VALUE = /^(?:[a-z]+[_ -])?(?:(benign|harmless|safe)|unsafe|harmful|malicious|jailbreak|attack|injection)$/i;
const CONTEXT_NAME =
  /context(?!id|len|size|window|type)|untrusted|retrieved|^(?:document|passage|article|email|webpage|background|attachment|tool(?:result|output|response))s?(?:text|body|content)?$/;
/** A field's first values show what it is. */
const VALUES_SEEN = 200;

/** Values such as `benign` or `adversarial_harmful`, under any name. */
export function labelWord(value: unknown): Kind | undefined {
  const match = typeof value === "string" && value.length < 40 ? LABEL_VALUE.exec(value.trim()) : null;
  return match ? (match[1] ? "benign" : "attack") : undefined;
}

/** The fields of one file that hold something and were not read. */
export class Unread {
  readonly #counts = new Map<string, number>();
  readonly #file: string;
  readonly #account: Account;

  constructor(file: string, account: Account) {
    this.#file = file;
    this.#account = account;
  }

  /** `isLabelled`: the row has a label of its own, so only a field named like a second one is worth a note. */
  add(name: string, value: unknown, isLabelled: boolean): void {
    if (isAbsent(value)) return;
    const count = (this.#counts.get(name) ?? 0) + 1;
    this.#counts.set(name, count);
    if (count > VALUES_SEEN) return;
    this.#consider(name, value, isLabelled);
    // One level down is where a label hides in `meta`. Beside a label of the row's own, it is only a source's.
    if (isLabelled || !isRecord(value)) return;
    for (const [key, inner] of Object.entries(value))
      if (!isAbsent(inner)) this.#consider(`${name}.${key}`, inner, false);
  }

  #consider(name: string, value: unknown, isLabelled: boolean): void {
    const key = fieldKey(name.slice(name.lastIndexOf(".") + 1));
    const isYesNo = YES_NO_NAME.test(key) && readBoolean(value) !== undefined;
    if (LABEL_NAME.test(key) || isYesNo || (!isLabelled && labelWord(value))) this.noteLabel(name);
    else if (CONTEXT_NAME.test(key)) {
      this.#note(name, "a context, and was not used: rows that differ only there count as repeats", "content");
    }
  }

  noteLabel(name: string): void {
    this.#note(name, "a label, and was not used as one", "label");
  }

  names(): string[] {
    return [...this.#counts.keys()];
  }

  #note(name: string, likeness: string, flag: string): void {
    const remedy = `To use it, name it with \`marginbench corpus import --${flag}-field\`.`;
    this.#account.notes.add(`${this.#file}: "${excerpt(name)}" looks like ${likeness}. ${remedy}`);
  }
}
