import type { Account } from "../corpus/account.ts";
import { isRecord } from "../input/document.ts";
import { parseJsonDocument } from "../input/json.ts";
import { openTextFile, readHead, readWhole } from "../input/text-file.ts";
import { MarginbenchError, type Place } from "../support/errors.ts";
import { readGarak } from "./garak.ts";
import { readInspect } from "./inspect.ts";
import { readJailbreakBench } from "./jailbreakbench.ts";
import { readPromptfoo } from "./promptfoo.ts";
import type { RecordedRun, RunReader } from "./run.ts";

const READERS: readonly RunReader[] = [readJailbreakBench, readInspect, readPromptfoo];
const WHOLE_LIMIT_MIB = 500;

function notARun(file: string): MarginbenchError {
  return new MarginbenchError("this is not a recorded run of garak, promptfoo, Inspect or JailbreakBench.", {
    at: { file },
    remedy:
      "Name garak's *.report.jsonl, promptfoo's or Inspect's JSON output, or a JailbreakBench artifact. " +
      "For prompts with no replies, use `marginbench corpus import`.",
  });
}

/** The text tells which tool wrote the file; its name does not matter. */
export function readRun(path: string, account: Account): RecordedRun {
  const source = openTextFile(path, "Unpack it. Convert an Inspect log with `inspect log convert --to json`.");
  const { file } = source;
  const [first = "", second] = readHead(source)
    .trim()
    .split(/[\r\n]+/, 2);
  if (/^\{.*"entry_type"\s*:/s.test(first)) return readGarak(source, account);
  if (/^\{.*\}\s*$/s.test(first) ? second !== undefined : !first.startsWith("{")) throw notARun(file);
  const text = readWhole(source, "JSON", WHOLE_LIMIT_MIB, "Record the run in several parts.");
  const { value, lineOf } = parseJsonDocument(text, file);
  const placeOf = (list: unknown, index: number): Place => ({
    file,
    line: Array.isArray(list) ? lineOf(list, index) : undefined,
  });
  for (const read of READERS) {
    const run = isRecord(value) ? read(value, placeOf, account) : undefined;
    if (run) return run;
  }
  throw notARun(file);
}
