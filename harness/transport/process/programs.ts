import { accessSync, constants } from "node:fs";
import { resolve } from "node:path";
import { isFile } from "./program.ts";

export { isFile };

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function programFiles(program: string, root: string, folders: readonly string[]): string[] {
  return folders.map((folder) => resolve(root, folder, program)).filter(isFile);
}
