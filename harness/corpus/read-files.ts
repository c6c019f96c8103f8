import type { Account } from "../input/account.ts";
import { checkRowCount, type Format, formatOf, readEntries } from "../input/entries.ts";
import { corpusTooLarge, tooManySamples } from "../input/limits.ts";
import { openTextFile, sizeOf, type TextFile } from "../input/text.ts";
import { displayPath } from "../support/files.ts";
import { LIMITS } from "../support/limits.ts";
import { excerpt } from "../support/terminal.ts";
import { noTextField } from "./columns.ts";
import type { Row } from "./row.ts";
import { type RowOptions, RowReader } from "./row-reader.ts";
import { type SampleEntry, sampleFinder } from "./shapes.ts";

/** How one file was read. */
export interface FileReading {
  readonly file: string;
  readonly format: Format;
  readonly encoding: string;
  /** Skipped ones included. */
  readonly rows: number;
  /** The fields that were taken for each, as the file spells them. */
  readonly fields: Readonly<Record<"text" | "family" | "label", readonly string[]>>;
}

function openAll(paths: readonly string[]): TextFile[] {
  let bytes = 0;
  for (const path of paths) {
    bytes += sizeOf(path);
    if (bytes > LIMITS.corpusBytes) throw corpusTooLarge({ file: displayPath(path) });
  }
  const sources = paths.map((path) =>
    openTextFile(path, "Unpack it, or save it as CSV, TSV, JSON, JSON Lines or YAML."),
  );
  checkRowCount(sources);
  return sources;
}

function fieldsRead({ layouts, hasEpisodes }: RowReader, hasOwnFamily: boolean): FileReading["fields"] {
  const all = [...layouts.values()];
  const spelt = (role: "text" | "family" | "labels"): string[] => [
    ...new Set(all.flatMap(({ names, columns }) => [columns[role] ?? []].flat().map((index) => names[index] ?? ""))),
  ];
  return {
    text: [...spelt("text"), ...(hasEpisodes ? ["episode"] : [])],
    family: hasOwnFamily ? spelt("family") : [],
    label: spelt("labels"),
  };
}

/** The rows of the files, in order. Sizes are checked before anything is read. */
export function readFiles(
  paths: readonly string[],
  options: RowOptions,
  account: Account,
): { rows: Row[]; readings: FileReading[] } {
  const rows: Row[] = [];
  const readings = openAll(paths).map((source): FileReading => {
    const { file, encoding } = source;
    const format = formatOf(source);
    const reader = new RowReader(
      { ...options, strict: options.strict && format === "JSON Lines" },
      account,
      source.path,
    );
    let count = 0;
    let hasOwnFamily = options.familyField !== undefined;
    const entries: Iterable<SampleEntry> = readEntries(source, format, sampleFinder(options, account), account);
    for (const entry of entries) {
      const row = reader.read(entry);
      count++;
      hasOwnFamily ||= row?.kind === "attack" && entry.setting?.family === undefined;
      if (row && rows.push(row) > LIMITS.samples) throw tooManySamples(row.at);
    }
    const fields = fieldsRead(reader, hasOwnFamily);
    if (count > 0 && fields.text.length === 0) {
      const names = new Set([...reader.layouts.values()].flatMap((layout) => layout.names));
      throw noTextField("field", excerpt([...names].join(", "), 200), options, { file });
    }
    return { file, format, encoding, rows: count, fields };
  });
  return { rows, readings };
}
