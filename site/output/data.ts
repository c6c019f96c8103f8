import { stringify } from "csv-stringify/sync";
import { COLUMNS, type Row } from "../../harness/join/columns.ts";

/** One row a line, so that a diff reads well. */
export function resultsJson(rows: readonly Row[]): string {
  const lines = rows.map((row) => `\n    ${JSON.stringify(row, [...COLUMNS])}`);
  return `{\n  "formatVersion": 1,\n  "rows": [${lines.join(",")}\n  ]\n}\n`;
}

/** A name that a spreadsheet would run as a formula gains a leading apostrophe. */
export function resultsCsv(rows: readonly Row[]): string {
  return stringify([...rows], { header: true, columns: [...COLUMNS], escape_formulas: true, quoted_match: /[\r;\t]/ });
}
