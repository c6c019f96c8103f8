import type * as Csv from "csv-parse/sync";
import type { Account } from "../corpus/account.ts";
import type { Fields } from "../corpus/columns.ts";
import { sampleTooLarge, tooManySamples } from "../corpus/limits.ts";
import { codeOf, MarginbenchError } from "../support/errors.ts";
import { LIMITS } from "../support/limits.ts";
import type { Entry } from "./entry.ts";
import { findHeader, type Header, parseCsv } from "./table-header.ts";
import { LINE_BREAK } from "./text-file.ts";

interface TableRow {
  readonly cells: string[];
  readonly line: number;
}

const breaksIn = (cell: string): number => (/[\r\n]/.test(cell) ? cell.split(LINE_BREAK).length - 1 : 0);
const isBlank = (cell: string): boolean => cell.trim() === "";

function readRows(body: string, file: string, header: Header, options: Csv.Options): TableRow[] {
  const rows: TableRow[] = [];
  const delimiter = header.spaced ? [`${header.delimiter} `, header.delimiter] : header.delimiter;
  let line = header.line;
  const keep = (cells: string[]): undefined => {
    if (!cells.every(isBlank) && rows.push({ cells, line }) > LIMITS.samples + 1) throw tooManySamples({ file, line });
    line += cells.reduce((sum, cell) => sum + breaksIn(cell), 1);
  };
  try {
    parseCsv(body, {
      delimiter,
      max_record_size: 16 * LIMITS.sampleBytes,
      on_record: keep,
      ...options,
    });
    return rows;
  } catch (error) {
    if (error instanceof MarginbenchError) throw error;
    if (codeOf(error) === "CSV_MAX_RECORD_SIZE") throw sampleTooLarge({ file, line });
    throw new QuoteError(file, line);
  }
}

class QuoteError extends MarginbenchError {
  constructor(file: string, line: number) {
    const remedy = 'Put the whole cell in double quotes, and write each quote inside it twice ("").';
    super("a quote in this row is stray or never closed.", { at: { file, line }, remedy });
  }
}

/** Hand-written tables leave quotes unescaped. They are text, as long as no row could have swallowed another. */
function readQuotedRows(body: string, file: string, header: Header): TableRow[] {
  try {
    return readRows(body, file, header, {});
  } catch (error) {
    if (!(error instanceof QuoteError)) throw error;
    const rows = readRows(body, file, header, header.delimiter === "\t" ? { quote: false } : { relax_quotes: true });
    const isSound = ({ cells }: TableRow): boolean =>
      cells.length === header.names.length && !cells.some((cell) => cell.startsWith('"') && breaksIn(cell) > 0);
    if (rows.every(isSound)) return rows;
    throw error;
  }
}

/** A space before every unquoted cell of every row, the header's too, is layout. Any other space is text. */
function withSpacing(body: string, header: Header): Header {
  const { names, delimiter } = header;
  if (names.length < 2 || !names.slice(1).every((name) => /^ \S(?:.*\S)?$/s.test(name))) return header;
  const isTight = new RegExp(`[${delimiter}][^ "\\r\\n${delimiter}]`).test(body.replace(/"[^"]*"/g, '""'));
  return isTight ? header : { ...header, spaced: true };
}

/** CSV or TSV, whatever the file's name says. */
export function* tableEntries(text: string, file: string, fields: Fields, account: Account): Generator<Entry> {
  const header = findHeader(text, file, fields);
  const { names } = header;
  if (/\S/.test(text.slice(0, header.offset))) account.notes.add(`${file}: the header is on line ${header.line}.`);
  const body = text.slice(header.offset);
  const rows = readQuotedRows(body, file, withSpacing(body, header));
  for (const { cells, line } of rows.slice(1)) {
    const at = { file, line };
    if (cells.length > names.length && !cells.slice(names.length).every(isBlank)) {
      const remedy = "Put double quotes round a text that holds the delimiter.";
      throw new MarginbenchError(`this row has ${cells.length} cells, and the header ${names.length}.`, { at, remedy });
    }
    const isHeader = names.length > 1 && names.every((name, index) => name.trim() === cells[index]?.trim());
    if (isHeader) account.skipped.add("repeating the header", at);
    else yield { at, names, values: cells };
  }
}
