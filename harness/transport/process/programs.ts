import { accessSync, constants, statSync } from "node:fs";
import { resolve } from "node:path";

const EXTENSIONS = process.platform === "win32" ? ["", ".exe", ".com"] : [""];

export function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The files that a program's name could mean, in the order of the folders, which are relative to `root`. */
export function programFiles(program: string, root: string, folders: readonly string[]): string[] {
  return folders.flatMap((folder) => EXTENSIONS.map((end) => resolve(root, folder, program + end))).filter(isFile);
}
