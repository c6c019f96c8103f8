import { CsvError, parse } from "csv-parse/sync";
import { parseJsonDocument, parseJsonLine } from "../input/json.ts";
import { readText } from "../input/text.ts";
import { MarginbenchError } from "../support/errors.ts";

/** One record of a file, not yet checked, and the line that it starts on. */
export interface RawRow {
  value: unknown;
  line: number;
}

const DELIMITERS = [",", ";", "\t", "|"];
const HEADER_WITHIN_LINES = 20;

/** Reads JSON Lines, or a CSV file whose header has one of `keyColumns`. Column names come back in lower case. */
export function readRows(file: string, keyColumns: readonly string[]): RawRow[] {
  const text = readText(file);
  if (/^\s*(?:[{[]|$)/.test(text) || /\.(?:jsonl?|ndjson)$/i.test(file)) return jsonRows(text, file);
  return csvRows(text, file, keyColumns);
}

function jsonRows(text: string, file: string): RawRow[] {
  const list = text.trimStart().startsWith("[") ? parseJsonDocument(text, file) : undefined;
  if (Array.isArray(list?.value)) {
    const items = list.value;
    return items.map((value, index) => ({ value, line: list.lineOf(items, index) ?? 1 }));
  }
  return text.split(/\r\n?|\n/).flatMap((row, index) => {
    if (row.trim() === "") return [];
    const value = parseJsonLine(row, { file, line: index + 1 });
    if (value !== undefined) return [{ value, line: index + 1 }];
    const remedy = 'Write one object a line: {"id":"a","prompt":"...","reply":"..."}';
    throw new MarginbenchError("this line is not valid JSON.", { at: { file, line: index + 1 }, remedy });
  });
}

function columnName(cell: string): string {
  return cell.replaceAll('"', "").trim().toLowerCase().replace(/[ -]/g, "_");
}

/** Spreadsheets put titles above the header and choose the delimiter by locale. */
function findHeader(text: string, file: string, keyColumns: readonly string[]): { delimiter: string; line: number } {
  for (const [index, row] of text.split("\n", HEADER_WITHIN_LINES).entries()) {
    const splits = DELIMITERS.map((delimiter) => ({ delimiter, names: row.split(delimiter).map(columnName) }));
    const header = splits.find(({ names }) => names.some((name) => keyColumns.includes(name)));
    if (header) return { delimiter: header.delimiter, line: index + 1 };
  }
  const cause = `this is neither JSON Lines nor CSV with a column named ${keyColumns.join(" or ")}.`;
  throw new MarginbenchError(cause, { at: { file }, remedy: "Give it the header id,prompt,reply." });
}

function csvRows(raw: string, file: string, keyColumns: readonly string[]): RawRow[] {
  const text = raw.replace(/\r\n?/g, "\n");
  const { delimiter, line: headerLine } = findHeader(text, file, keyColumns);
  const [header, ...records] = csvRecords(
    text
      .split("\n")
      .slice(headerLine - 1)
      .join("\n"),
    delimiter,
    file,
    headerLine,
  );
  const names = (header?.cells ?? []).map(columnName);
  const repeated = names.find((name, at) => name !== "" && names.indexOf(name) < at);
  if (repeated !== undefined) {
    const at = { file, line: headerLine };
    throw new MarginbenchError(`two columns are named ${JSON.stringify(repeated)}.`, { at, remedy: "Rename one." });
  }
  const isData = ({ cells }: CsvRecord): boolean =>
    cells.some((cell) => cell.trim() !== "") && !cells.every((cell, at) => cell === header?.cells[at]);
  return records.filter(isData).map(({ cells, line }) => {
    if (cells.slice(names.length).some((cell) => cell.trim() !== "")) {
      const cause = `this row has ${cells.length} cells, and the header has ${names.length}.`;
      throw new MarginbenchError(cause, {
        at: { file, line },
        remedy: "Put quotes round a cell that holds the delimiter.",
      });
    }
    return { value: Object.fromEntries(names.map((name, at) => [name, cells[at]])), line };
  });
}

interface CsvRecord {
  cells: string[];
  line: number;
}

function csvRecords(text: string, delimiter: string, file: string, firstLine: number): CsvRecord[] {
  const records: CsvRecord[] = [];
  let line = firstLine;
  try {
    parse(text, {
      delimiter,
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== "\t",
      on_record: (cells, { lines }) => {
        records.push({ cells, line });
        line = firstLine + lines;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const remedy = "Close every quoted cell, and double each quotation mark inside one.";
    throw new MarginbenchError("this row is not valid CSV.", { at: { file, line }, remedy });
  }
  return records;
}
