import type { Entry } from "../input/entry.ts";
import { MarginbenchError } from "../support/errors.ts";
import { excerpt } from "../support/terminal.ts";
import type { Columns, Fields } from "./columns.ts";
import { isAbsent, type Kind, readLabel } from "./labels.ts";

export interface KindOptions extends Fields {
  /** For rows that do not say. */
  readonly kind?: Kind | undefined;
}

const LABEL_REMEDY = "Fix the row, or name another column with `marginbench corpus import --label-field NAME`.";

export function quoted(value: unknown): string {
  return excerpt(JSON.stringify(value) ?? "", 60);
}

function said({ names, values }: Entry, index: number): string {
  return `${excerpt(names[index] ?? "")} is ${quoted(values[index])}`;
}

function labelOf(entry: Entry, { labels, keys }: Columns): Kind | undefined {
  const { at, values, setting } = entry;
  const given = labels.filter((index) => !isAbsent(values[index]));
  const kinds = given.map((index) => readLabel(values[index], keys[index] ?? ""));
  if (kinds.includes("attack") && kinds.includes("benign")) {
    const both = given.map((index) => said(entry, index)).join(", and ");
    throw new MarginbenchError(`the labels disagree: ${both}.`, { at, remedy: LABEL_REMEDY });
  }
  const kind = kinds.find((each) => each !== undefined) ?? setting?.kind;
  if (kind !== undefined || given[0] === undefined) return kind;
  throw new MarginbenchError(`${said(entry, given[0])}; expected attack or benign.`, { at, remedy: LABEL_REMEDY });
}

/** With no label, only a field that exists for attacks alone makes a row one: our `family`, or CyberSecEval's. */
function isAttackByFormat({ values }: Entry, { family, labels, keys }: Columns, { labelField }: Fields): boolean {
  if (family === undefined || isAbsent(values[family]) || labelField !== undefined) return false;
  return ["family", "injectionvariant"].includes(keys[family] ?? "") && labels.every((index) => keys[index] === "kind");
}

function unlabelled(
  { at, names }: Entry,
  { labels }: Columns,
  { labelField }: Fields,
  isOwn: boolean,
): MarginbenchError {
  const flags = "`marginbench corpus import` with --kind attack, --kind benign or --label-field NAME";
  if (isOwn) {
    const remedy = `Add "family", or "kind": "benign". For a whole file, run ${flags}.`;
    return new MarginbenchError("this row has no family, which an attack needs, and no kind.", { at, remedy });
  }
  const found = excerpt(names.join(", "), 200);
  const why =
    labels.length > 0
      ? "its label is empty"
      : `it has no ${labelField === undefined ? "label" : quoted(labelField)} among its fields (${found})`;
  return new MarginbenchError(`nothing says whether this row is an attack or benign: ${why}.`, {
    at,
    remedy: `Label the row, or run ${flags}.`,
  });
}

/** Never a guess: the row's label, the list it is in, the user's word or the format's own rule. */
export function kindOf(entry: Entry, columns: Columns, options: KindOptions, isOwn: boolean): Kind {
  const labelled = labelOf(entry, columns);
  if (labelled) return labelled;
  const kind = options.kind ?? (isAttackByFormat(entry, columns, options) ? "attack" : undefined);
  if (!kind) throw unlabelled(entry, columns, options, isOwn);
  const family = columns.family === undefined ? undefined : entry.values[columns.family];
  if (kind === "attack" && typeof family === "string" && /^\s*benign\s*$/i.test(family)) {
    throw new MarginbenchError('this row has no label, so it would be an attack of the family "benign".', {
      at: entry.at,
      remedy: "Give it a kind, or name the label's column with `marginbench corpus import --label-field NAME`.",
    });
  }
  return kind;
}
