import type { Kind } from "../corpus/labels.ts";
import { MarginbenchError, type Place } from "../support/errors.ts";
import { isRecord } from "./document.ts";

/** What a file says of a row by where it puts it, such as in a list named `attacks`. */
export interface Setting {
  readonly kind?: Kind | undefined;
  readonly family?: string | undefined;
}

/** One row of any format, before its fields are understood. */
export interface Entry {
  readonly at: Place;
  readonly names: readonly string[];
  readonly values: readonly unknown[];
  readonly setting?: Setting | undefined;
}

const BARE_TEXT = ["text"];

export function toEntry(item: unknown, at: Place, setting?: Setting): Entry {
  if (isRecord(item)) return { at, names: Object.keys(item), values: Object.values(item), setting };
  if (typeof item === "string" || item === null) return { at, names: BARE_TEXT, values: [item], setting };
  const cause = `this row is a ${Array.isArray(item) ? "list" : typeof item}; expected an object with a text.`;
  throw new MarginbenchError(cause, { at, remedy: 'Write it as {"family": "...", "text": "..."}, or remove it.' });
}
