// What a view model hands to the templates. Every string is plain text; only a template makes markup.
import type { Row } from "../harness/join/columns.ts";
import type { CurveChart } from "./charts/curve.ts";
import type { Ink, Mark } from "./charts/marks.ts";

export type Span =
  | string
  | { readonly kind: "code"; readonly text: string }
  | { readonly kind: "badge"; readonly text: string; readonly verdict: string }
  /** `to` is a web address, or a path from the site root. */
  | { readonly kind: "link"; readonly text: string; readonly to: string };
export type Text = string | readonly Span[];

export interface Cell {
  readonly text: Text;
  readonly notes?: readonly Text[];
  readonly mark?: Mark;
  /** On a phone, `prose` takes the whole width of its card. */
  readonly tone?: "muted" | "prose";
}

export interface TableRow {
  /** The first cell heads the row. */
  readonly cells: readonly Cell[];
  readonly current?: boolean;
}

export interface Table {
  readonly kind: "table";
  readonly caption: string;
  readonly columns: readonly Cell[];
  readonly rows: readonly TableRow[];
  /** On a phone each row of a wide table becomes a card. */
  readonly layout: "narrow" | "wide";
}

/** One bar of attacks for each assistant, with false alarms beside it. */
export interface Bars {
  readonly kind: "bars";
  readonly caption: string;
  readonly key: readonly { readonly ink: Ink; readonly text: string }[];
  readonly rows: readonly ({ readonly id: string | null } & Readonly<Record<"who" | "attacks" | "alarms", Cell>>)[];
}

export interface Figure {
  readonly label: string;
  readonly value: string;
  /** What follows the value on its line: the counts of a rate, or a unit. */
  readonly unit: string;
  readonly notes: readonly Text[];
  readonly main?: boolean;
}

export interface Fact {
  readonly name: string;
  readonly text: Text;
  readonly id?: string;
}

export interface Caveat {
  readonly name: "one-assistant" | "small-samples" | "denominators" | "held-out";
  readonly heading: string;
  readonly text: string;
  readonly glossary: Text;
}

export type Block =
  | Table
  | Bars
  | { readonly kind: "paragraph"; readonly text: Text; readonly tone?: "lede" | "small" | "answer" | undefined }
  | { readonly kind: "heading"; readonly text: string }
  | { readonly kind: "list"; readonly items: readonly Text[] }
  | { readonly kind: "facts" | "notices"; readonly entries: readonly Fact[] }
  | { readonly kind: "figures"; readonly figures: readonly Figure[] }
  | { readonly kind: "caveats"; readonly caveats: readonly Caveat[] }
  | { readonly kind: "curve"; readonly caption: string; readonly note: string; readonly chart: CurveChart };

export interface Section {
  readonly id: string;
  readonly heading: string;
  readonly eyebrow?: Text;
  /** `cited` sets someone else's figures apart from ours. `detail` starts a new sheet in print. */
  readonly style?: "cited" | "detail" | undefined;
  readonly blocks: readonly Block[];
}

export interface Page {
  readonly path: string;
  readonly title: string;
  readonly description: string;
  readonly style?: "front";
  readonly eyebrow?: Text;
  readonly heading: string;
  readonly opening: readonly Block[];
  readonly sections: readonly Section[];
  readonly footer: readonly Text[];
  /** The rows behind the page, published beside it. */
  readonly rows?: readonly Row[];
}

/** What a condition leaves when it does not hold. */
export type Maybe<T> = T | false | null | undefined;

export function present<T>(items: readonly Maybe<T>[]): T[] {
  return items.filter((item): item is T => item !== false && item !== null && item !== undefined && item !== "");
}

export const link = (text: string, to: string): Text => [{ kind: "link", text, to }];
export const code = (text: string): Text => [{ kind: "code", text }];

/** A template literal that may hold links. */
export function rich(strings: TemplateStringsArray, ...values: readonly Text[]): Text {
  return strings.flatMap((string, index) => [string, values[index] ?? []].flat());
}

export function joinText(items: readonly Text[], separator: string): Text {
  return items.flatMap((item, index) => [index > 0 ? separator : "", item].flat());
}

export function plain(text: Text): string {
  return typeof text === "string" ? text : text.map((span) => (typeof span === "string" ? span : span.text)).join("");
}

export const answer = (text: Text): Block => ({ kind: "paragraph", text, tone: "answer" });
export const paragraph = (text: Text): Block => ({ kind: "paragraph", text });
export const lede = (text: Text): Block => ({ kind: "paragraph", text, tone: "lede" });
export const small = (text: Text): Block => ({ kind: "paragraph", text, tone: "small" });
export const heading = (text: string): Block => ({ kind: "heading", text });

export function list(items: readonly Maybe<Text>[]): Maybe<Block> {
  return present(items).length > 0 && { kind: "list", items: present(items) };
}

export function facts(entries: readonly Maybe<Fact>[]): Maybe<Block> {
  return present(entries).length > 0 && { kind: "facts", entries: present(entries) };
}

export function notices(entries: readonly Maybe<Fact>[]): Maybe<Block> {
  return present(entries).length > 0 && { kind: "notices", entries: present(entries) };
}

export function fact(name: string, text: Maybe<Text>): Maybe<Fact> {
  return !!text && { name, text };
}

export function section(id: string, title: string, blocks: readonly Maybe<Block>[]): Section {
  return { id, heading: title, blocks: present(blocks) };
}

export function cell(text: Text, ...notes: readonly Maybe<Text>[]): Cell {
  return { text, notes: present(notes) };
}

export const prose = (text: Text): Cell => ({ text, tone: "prose" });

export function muted(text: Text, ...notes: readonly Maybe<Text>[]): Cell {
  return { ...cell(text, ...notes), tone: "muted" };
}

/** A heading, and the cell for each item: null where unknown. A column that is unknown throughout is left out. */
export type Column<T> = readonly [heading: Text, cellOf: (item: T) => Cell | string | null];

export function table<T>(caption: string, items: readonly T[], columns: readonly Maybe<Column<T>>[]): Table {
  const filled = present(columns)
    .map(([title, cellOf]) => ({ title, cells: items.map((item) => cellOf(item)) }))
    .filter(({ cells }, index) => index === 0 || cells.some((value) => value !== null));
  const toCell = (value: Cell | string | null | undefined): Cell =>
    typeof value === "string" ? cell(value) : (value ?? muted("n/a"));
  return {
    kind: "table",
    caption,
    layout: filled.length > 3 ? "wide" : "narrow",
    columns: filled.map(({ title }) => cell(title)),
    rows: items.map((_, index) => ({ cells: filled.map(({ cells }) => toCell(cells[index])) })),
  };
}
