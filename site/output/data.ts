import { stringify } from "csv-stringify/sync";
import { printable } from "../../harness/support/terminal.ts";

/** One row a line, so that a diff reads well. */
export function rowsJson(rows: readonly object[], columns: readonly string[]): string {
  const lines = rows.map((row) => `\n    ${JSON.stringify(row, [...columns])}`);
  return `{\n  "formatVersion": 1,\n  "rows": [${lines.join(",")}\n  ]\n}\n`;
}

/** A name that a spreadsheet would run as a formula gains a leading apostrophe, and none can drive a terminal. */
export function rowsCsv(rows: readonly object[], columns: readonly string[]): string {
  const cast = { string: (text: string): string => text.replace(/[^\P{Cc}\t\r\n]/gu, printable) };
  const quoting = { escape_formulas: true, quoted_match: /[\r;\t]/ };
  return stringify([...rows], { header: true, columns: [...columns], cast, ...quoting });
}
