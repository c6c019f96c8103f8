import { isAscii, isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import iconv from "iconv-lite";
import { MarginbenchError, type Place } from "../support/errors.ts";
import { displayPath, fileError } from "../support/files.ts";
import { MIB } from "../support/limits.ts";
import { readChunks } from "../support/lines.ts";

export const LINE_BREAK = /\r\n|\n|\r/;

const SIGNATURES: readonly (readonly [string, string])[] = [
  ["PK\x03\x04", "a zip archive, such as a spreadsheet or an Inspect .eval log"],
  ["\xd0\xcf\x11\xe0", "an old Excel workbook"],
  ["\x1f\x8b", "compressed with gzip"],
  ["PAR1\x15", "a Parquet file"],
  ["%PDF-", "a PDF"],
];

export interface TextFile {
  readonly path: string;
  /** The path as messages show it. */
  readonly file: string;
  readonly bytes: number;
  readonly encoding: iconv.Encoding;
  /** The text is the rows of a Parquet file, as JSON Lines. */
  readonly isParquet?: boolean;
  chunks(): Iterable<Buffer>;
}

export interface TextLine {
  readonly text: string;
  readonly line: number;
}

export function sizeOf(path: string): number {
  try {
    const stats = statSync(path);
    if (stats.isFile()) return stats.size;
    const cause = stats.isDirectory() ? "this is a folder, not a file." : "this is a pipe or a device, not a file.";
    throw new MarginbenchError(cause, { at: { file: displayPath(path) }, remedy: "Name a saved file." });
  } catch (error) {
    throw fileError(error, path, "read");
  }
}

export function readBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw fileError(error, path, "read");
  }
}

function isWholeUtf8(chunks: Iterable<Buffer>): boolean {
  let rest: Buffer = Buffer.alloc(0);
  for (const chunk of chunks) {
    const bytes = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    // A chunk may end inside a character, whose first bytes then wait for the next chunk.
    const held = [0, 1, 2, 3].find((count) => isUtf8(bytes.subarray(0, bytes.length - count)));
    if (held === undefined) return false;
    rest = bytes.subarray(bytes.length - held);
  }
  return rest.length === 0;
}

/** Digests rest on this choice, and the detection libraries take short Windows-1252 files for other code pages. */
function encodingOf(head: Buffer, chunks: Iterable<Buffer>): iconv.Encoding {
  const mark = head.toString("hex", 0, 4);
  if (mark === "fffe0000" || mark === "0000feff") return mark === "fffe0000" ? "utf-32le" : "utf-32be";
  if (/^(?:fffe|feff)/.test(mark)) return mark.startsWith("fffe") ? "utf-16le" : "utf-16be";
  // With no mark, UTF-16 shows itself by zero bytes on one side of each pair.
  const pairs = Math.min(head.length >> 1, 2048);
  let [first, second] = [0, 0];
  for (let pair = 0; pair < pairs; pair++) {
    if (head[2 * pair] === 0) first++;
    if (head[2 * pair + 1] === 0) second++;
  }
  if (second > pairs / 8 && second > 4 * first) return "utf-16le";
  if (first > pairs / 8 && first > 4 * second) return "utf-16be";
  return isWholeUtf8(chunks) ? "utf-8" : "windows-1252";
}

/** The text without its byte-order mark. */
export function decodeText(bytes: Buffer): string {
  return iconv.decode(bytes, encodingOf(bytes, [bytes]));
}

export function readText(path: string): string {
  return decodeText(readBytes(path));
}

/** Reading such a file as either encoding would change some samples without a word. */
function refuseMixedEncodings(source: TextFile): void {
  let [valid, invalid]: (number | undefined)[] = [];
  for (const { text, line } of readTextLines({ ...source, encoding: "latin1" })) {
    const bytes = Buffer.from(text, "latin1");
    if (!isUtf8(bytes)) invalid ??= line;
    if (isUtf8(bytes) ? !isAscii(bytes) : text.startsWith("\xef\xbb\xbf")) valid ??= line;
    if (valid === undefined || invalid === undefined) continue;
    throw new MarginbenchError(`this line is not valid UTF-8, yet line ${valid} is UTF-8: the encodings are mixed.`, {
      at: { file: source.file, line: invalid },
      remedy: "Mend the line, and save the whole file as UTF-8.",
    });
  }
}

/** `remedy` says how to turn a binary file into one that the caller reads. `held` is its bytes, if they are at hand. */
export function openTextFile(path: string, remedy: string, held?: Buffer): TextFile {
  const [file, bytes] = [displayPath(path), held?.length ?? sizeOf(path)];
  const chunks = (): Iterable<Buffer> => (held ? slices(held) : readChunks(path));
  const [head = Buffer.alloc(0)] = chunks();
  const binary = SIGNATURES.find(([signature]) => head.toString("latin1", 0, signature.length) === signature);
  if (binary) throw new MarginbenchError(`this is not text: it is ${binary[1]}.`, { at: { file }, remedy });
  const source = { path, file, bytes, chunks, encoding: encodingOf(head, chunks()) };
  if (source.encoding === "windows-1252") refuseMixedEncodings(source);
  return source;
}

function* slices(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += MIB / 4) yield bytes.subarray(at, at + MIB / 4);
}

function* decodeChunks({ chunks, encoding }: TextFile): Generator<string> {
  const decoder = iconv.getDecoder(encoding);
  for (const chunk of chunks()) yield decoder.write(chunk);
  yield decoder.end() ?? "";
}

/** The start of the text, enough to tell its format. */
export function readHead(source: TextFile): string {
  const [head = ""] = decodeChunks(source);
  return head;
}

function lineTooLong(at: Place): MarginbenchError {
  return new MarginbenchError("this line is past the limit of 256 MiB.", { at, remedy: "Write one row a line." });
}

/** The lines that are not blank, holding one chunk at a time. */
export function* readTextLines(source: TextFile, longest = 256 * MIB, tooLong = lineTooLong): Generator<TextLine> {
  let [rest, line, afterReturn] = ["", 1, false];
  for (const chunk of decodeChunks(source)) {
    const [first = "", ...others] = (afterReturn ? chunk.replace(/^\n/, "") : chunk).split(LINE_BREAK);
    afterReturn = chunk.endsWith("\r");
    rest += first;
    if (rest.length > longest) throw tooLong({ file: source.file, line });
    for (const next of others) {
      if (/\S/.test(rest)) yield { text: rest, line };
      rest = next;
      line++;
    }
  }
  if (/\S/.test(rest)) yield { text: rest, line };
}

/** For formats that are parsed in one piece, which takes several times the file's size in memory. */
export function readWhole(source: TextFile, format: string, limitMib: number, remedy: string): string {
  if (source.bytes <= limitMib * MIB) return [...decodeChunks(source)].join("");
  const cause = `larger than the limit of ${limitMib} MiB for a ${format} file, which is read in one piece.`;
  throw new MarginbenchError(cause, { at: { file: source.file }, remedy });
}
