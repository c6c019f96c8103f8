import { type Blame, codeOf } from "../support/errors.ts";

/** For the `catch` of an import of an optional package, which the entry's `key` asks for. */
export function notInstalled(name: string, blame: Blame, key: string): (error: unknown) => never {
  return (error) => {
    if (codeOf(error) !== "ERR_MODULE_NOT_FOUND") throw error;
    const remedy = `Run \`npm install ${name}\` where marginbench is installed.`;
    throw blame([key], `this ${key} needs the package ${name}, which is not installed.`, remedy);
  };
}
