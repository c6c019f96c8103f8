import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import iconv from "iconv-lite";
import { fileError } from "../support/files.ts";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

/** UTF-16 with no byte-order mark shows itself by zero bytes on one side of each pair. */
function utf16Order(bytes: Buffer): Encoding | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const pairs = Math.min(bytes.length >> 1, 2048);
  let [first, second] = [0, 0];
  for (let pair = 0; pair < pairs; pair++) {
    if (bytes[2 * pair] === 0) first++;
    if (bytes[2 * pair + 1] === 0) second++;
  }
  if (second > pairs / 8 && second > 4 * first) return "utf-16le";
  if (first > pairs / 8 && first > 4 * second) return "utf-16be";
  return undefined;
}

export function detectEncoding(bytes: Buffer): Encoding {
  return utf16Order(bytes) ?? (isUtf8(bytes) ? "utf-8" : "windows-1252");
}

/** The text without its byte-order mark. Node 20's own Windows-1252 decoder is wrong, hence iconv-lite. */
export function decodeText(bytes: Buffer): string {
  const encoding = detectEncoding(bytes);
  return encoding === "utf-8" ? bytes.toString("utf8").replace(/^\uFEFF/, "") : iconv.decode(bytes, encoding);
}

export function readText(file: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    throw fileError(error, file, "read");
  }
}
