import { createRequire } from "node:module";
import type * as Csv from "csv-parse/sync";
import { type Fields, hasTextColumn, isKnownColumn } from "../corpus/columns.ts";
import { MarginbenchError } from "../support/errors.ts";
import { excerpt } from "../support/terminal.ts";

const DELIMITERS = [",", "\t", ";", "|"];
/** A table of one column has no delimiter, so its commas are text. No decoded file holds this. */
const NO_DELIMITER = "\u0000\uFFFE\u0000";
const HEADER_SEARCH_LINES = 50;
const HEADER_SEARCH_LENGTH = 64 * 1024;

export interface Header {
  readonly names: string[];
  readonly delimiter: string;
  /** A space follows the delimiter. */
  readonly spaced?: boolean;
  readonly offset: number;
  readonly line: number;
}

let csv: typeof Csv | undefined;

export function parseCsv(text: string, options: Csv.Options): string[][] {
  // Required here, so that loading JSON Lines does not pay for it.
  csv ??= createRequire(import.meta.url)("csv-parse/sync") as typeof Csv;
  return csv.parse(text, { record_delimiter: ["\r\n", "\n", "\r"], relax_column_count: true, ...options });
}

function tryParse(text: string, options: Csv.Options): string[][] | undefined {
  try {
    return parseCsv(text, options);
  } catch {
    return undefined;
  }
}

/** Titles may stand above it, so the header is the early line that names the most columns we know. */
export function findHeader(text: string, file: string, fields: Fields): Header {
  const head = text.slice(0, HEADER_SEARCH_LENGTH);
  const offsets = [0, ...[...head.matchAll(/\r\n|\n|\r/g)].map((match) => match.index + match[0].length)];
  const candidates = offsets.slice(0, HEADER_SEARCH_LINES).flatMap((offset, index) =>
    DELIMITERS.map((delimiter) => {
      const [names = []] = tryParse(head.slice(offset), { delimiter, to: 1, relax_quotes: true }) ?? [];
      const known = names.filter((name) => isKnownColumn(name, fields)).length;
      return { names, delimiter, offset, line: index + 1, known };
    }),
  );
  const ranked = candidates.sort((a, b) => b.known - a.known || a.line - b.line || b.names.length - a.names.length);
  const best = ranked.find(({ names }) => hasTextColumn(names, fields));
  if (best) return best.names.length === 1 ? { ...best, delimiter: NO_DELIMITER } : best;
  const wanted = fields.textField === undefined ? "text or prompt" : `"${excerpt(fields.textField)}"`;
  throw new MarginbenchError(
    `no column is named ${wanted}; found: ${excerpt(ranked[0]?.names.join(", ") ?? "", 200)}.`,
    {
      at: { file, line: ranked[0]?.line },
      remedy: "Add a header row, or name the column with `marginbench corpus import --text-field NAME`.",
    },
  );
}
