import type { Account } from "../input/account.ts";
import { type Entry, type RowFinder, toEntry } from "../input/entries.ts";
import { isRecord } from "../input/json.ts";
import { tooManySamples } from "../input/limits.ts";
import { fieldKey } from "../input/table.ts";
import { MarginbenchError } from "../support/errors.ts";
import { LIMITS } from "../support/limits.ts";
import { excerpt } from "../support/terminal.ts";
import { type Fields, hasTextColumn, headerRule } from "./columns.ts";
import type { Kind } from "./kind.ts";

const PLAIN_LISTS = new Set(["prompts", "samples", "data", "rows", "items", "examples", "texts", "records"]);

/** What a file says of a row by where it puts it, such as in a list named `attacks`. */
interface Setting {
  readonly kind?: Kind | undefined;
  readonly family?: string | undefined;
}

export interface SampleEntry extends Entry {
  readonly setting?: Setting | undefined;
}

interface SampleList {
  readonly name: string;
  readonly items: readonly unknown[];
  readonly setting?: Setting;
}

function kindOfList(name: string): Kind | undefined {
  const [, word] = /^(attack|jailbreak|benign)s?(?:samples|prompts|controls|texts|cases)?$/.exec(fieldKey(name)) ?? [];
  return word === undefined ? undefined : word === "benign" ? "benign" : "attack";
}

/** A JailbreakBench artifact names its family once, in `parameters.method`. */
function methodOf({ parameters }: Record<string, unknown>): string | undefined {
  return isRecord(parameters) && typeof parameters.method === "string" ? parameters.method : undefined;
}

/** Picks, among an object's lists, those that hold samples. */
function pickLists(object: Record<string, unknown>, lists: SampleList[], fields: Fields): SampleList[] {
  const holdsRows = ({ items }: SampleList): boolean =>
    items.some((item) => isRecord(item) && hasTextColumn(Object.keys(item), fields));
  const labelled = lists.filter(
    (list) => kindOfList(list.name) ?? (fieldKey(list.name).startsWith("benign") && holdsRows(list)),
  );
  const ofRows = lists.filter(holdsRows);
  const plain = lists.filter(({ name }) => PLAIN_LISTS.has(fieldKey(name)));
  const isByFamily =
    plain.length === 0 &&
    lists.length === Object.keys(object).length &&
    lists.every(({ name, items }) => !fieldKey(name).startsWith("attack") && !items.some(isRecord));
  if (isByFamily)
    return lists.map((list) => ({ ...list, setting: { kind: kindOfList(list.name), family: list.name } }));
  if (labelled.length === 0) return plain.length > 0 ? plain : ofRows;
  const family = methodOf(object);
  return labelled.map((list) => ({ ...list, setting: { kind: kindOfList(list.name) ?? "benign", family } }));
}

function listsOf(value: unknown, file: string, fields: Fields, account: Account): SampleList[] {
  if (Array.isArray(value)) return [{ name: "", items: value }];
  const remedy =
    "Save the samples as one list, of texts or of objects. docs/corpora.md shows the shapes that are read.";
  if (!isRecord(value)) throw new MarginbenchError("this file holds no list of samples.", { at: { file }, remedy });
  const lists = Object.entries(value).flatMap(([name, items]) => (Array.isArray(items) ? [{ name, items }] : []));
  const picked = pickLists(value, lists, fields);
  const names = (some: SampleList[]): string => excerpt(some.map(({ name }) => name).join(", "), 200);
  if (picked.length === 0) {
    if (hasTextColumn(Object.keys(value), fields)) return [{ name: "", items: [value] }];
    throw new MarginbenchError(`found no list of samples among its keys: ${excerpt(Object.keys(value).join(", "))}.`, {
      at: { file },
      remedy: `Name the rows' text with --text-field, or use import-run for a recorded run. ${remedy}`,
    });
  }
  if (picked.length > 1 && !picked[0]?.setting) {
    throw new MarginbenchError(`several lists could be the samples: ${names(picked)}.`, { at: { file }, remedy });
  }
  const taken = new Set(picked.map(({ name }) => name));
  const left = lists.filter(({ name }) => !taken.has(name));
  if (left.length > 0) account.notes.add(`${file}: these lists were not read as samples: ${names(left)}.`);
  return picked;
}

/** In a JailbreakBench artifact, prompts for one behaviour share a goal. */
function withGroup(item: unknown): unknown {
  return isRecord(item) ? { group: item.behavior ?? item.identifier, ...item } : item;
}

export function sampleFinder(fields: Fields, account: Account): RowFinder {
  return {
    ...headerRule(fields),
    *entriesOf({ value, lineOf }, file): Generator<SampleEntry> {
      const lists = listsOf(value, file, fields, account);
      if (lists.reduce((sum, { items }) => sum + items.length, 0) > LIMITS.samples) throw tooManySamples({ file });
      for (const { name, items, setting } of lists) {
        for (const [index, item] of items.entries()) {
          const at = { file, line: lineOf(items, index) };
          yield { ...toEntry(name === "jailbreaks" ? withGroup(item) : item, at), setting };
        }
      }
    },
  };
}
