import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { codeOf, MarginbenchError, messageOf } from "../support/errors.ts";
import { displayPath } from "../support/files.ts";
import { LIMITS } from "../support/limits.ts";
import { readChunks } from "../support/lines.ts";
import { excerpt } from "../support/terminal.ts";
import { openTextFile, readBytes, sizeOf, type TextFile } from "./text.ts";

const PARQUET_ROWS = fileURLToPath(new URL("parquet-rows.js", import.meta.url));
const TOO_LARGE = new Set(["ERR_BUFFER_TOO_LARGE", "ENOBUFS"]);

function unreadable(path: string, format: string, error: unknown): MarginbenchError {
  const at = { file: displayPath(path) };
  if (TOO_LARGE.has(codeOf(error) ?? "")) {
    return new MarginbenchError("unpacked, this file is past the limit of 1 GiB.", { at, remedy: "Use fewer rows." });
  }
  const cause = `cannot read this ${format} file: ${excerpt(messageOf(error), 200)}.`;
  return new MarginbenchError(cause, { at, remedy: "Check that it is whole, or save its rows as JSON Lines." });
}

function gunzip(path: string, bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: LIMITS.corpusBytes });
  } catch (error) {
    throw unreadable(path, "gzip", error);
  }
}

function parquetRows(path: string): Buffer {
  const args = [PARQUET_ROWS, path, String(LIMITS.samples)];
  const { status, stdout, stderr, error } = spawnSync(process.execPath, args, { maxBuffer: LIMITS.corpusBytes });
  if (status === 0 && !error) return stdout;
  throw unreadable(path, "Parquet", error ?? stderr.toString());
}

/** Opens a text file, a gzipped one, or a Parquet file as JSON Lines. The first bytes decide, and not the name. */
export function openFile(path: string, remedy: string, held?: Buffer): TextFile {
  const [head] = held ? [held] : sizeOf(path) > 0 ? readChunks(path) : [];
  const start = head?.toString("latin1", 0, 5) ?? "";
  if (start.startsWith("\x1f\x8b")) return openTextFile(path, remedy, gunzip(path, held ?? readBytes(path)));
  if (start === "PAR1\x15") return { ...openTextFile(path, remedy, parquetRows(path)), isParquet: true };
  return openTextFile(path, remedy, held);
}
