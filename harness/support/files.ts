import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, relative } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { codeOf, EXIT, MarginbenchError, messageOf } from "./errors.ts";

const NO_ROOM = new Set(["ENOSPC", "EDQUOT", "EFBIG"]);
const CAUSES = new Map([
  ["ENOENT", "it does not exist"],
  ["EISDIR", "it is a folder"],
  ["ENOTDIR", "part of its path is not a folder"],
  ["EEXIST", "part of its path is not a folder"],
  ["EACCES", "permission is denied"],
  ["EPERM", "permission is denied"],
  ["EROFS", "the disk is read-only"],
]);

/** A path as the user would type it: relative when it lies under the current folder. */
export function displayPath(file: string): string {
  const path = relative(process.cwd(), file);
  return path.startsWith("..") || isAbsolute(path) ? file : path || ".";
}

export function fileError(error: unknown, file: string, action: "read" | "write"): MarginbenchError {
  if (error instanceof MarginbenchError) return error;
  const code = codeOf(error) ?? "";
  const at = { file: displayPath(file) };
  if (NO_ROOM.has(code)) {
    const remedy = "Free some space and run the same command again. What finished is kept.";
    return new MarginbenchError("cannot write this file: the disk is full.", { at, remedy, exitCode: EXIT.incomplete });
  }
  const cause = `cannot ${action} this file: ${CAUSES.get(code) ?? messageOf(error)}.`;
  return new MarginbenchError(cause, { at, remedy: "Check the path and its permissions." });
}

/** Writes atomically, and only when the bytes differ. Returns whether it wrote. */
export function writeIfChanged(file: string, text: string): boolean {
  try {
    if (existsSync(file) && readFileSync(file, "utf8") === text) return false;
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, text);
    return true;
  } catch (error) {
    throw fileError(error, file, "write");
  }
}

/** The names in a folder, sorted; none when the folder does not exist. */
export function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return [];
    throw fileError(error, folder, "read");
  }
}

/** Writes atomically. The lines are never joined, since a corpus can be longer than the longest string. */
export function writeLines<T>(file: string, items: readonly T[], format: (item: T) => string): void {
  const bytes = Buffer.concat(items.map((item) => Buffer.from(format(item))));
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, bytes);
  } catch (error) {
    throw fileError(error, file, "write");
  }
}
