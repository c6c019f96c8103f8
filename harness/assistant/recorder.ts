import { evidenceFile, type Shard } from "../evidence/files.ts";
import { type TrialRecord, userMessage, withinReplyLimit } from "../evidence/trials.ts";
import { Journal } from "../support/journal.ts";
import { maskNewAddresses, operatorMask } from "../transport/mask.ts";
import type { Backend, Reply } from "./backend.ts";
import { evidenceFolder, type Subject } from "./evidence.ts";
import type { TrialTable } from "./table.ts";

/** Bounds the replies held in memory when the process is never idle. */
const MOST_WAITING = 16;

/** Turns each reply into evidence the moment it arrives, and has counted them all once it is closed. */
export interface Recorder {
  record(key: string, trial: number, reply: Reply): void;
  close(): void;
}

export interface RecorderParts {
  readonly subject: Subject;
  readonly table: TrialTable;
  readonly backend: Backend;
  readonly shard: Shard | undefined;
  readonly env: NodeJS.ProcessEnv;
}

/** Judging takes as long as making a call, so it waits its turn behind the calls that are ready to start. */
function whenIdle(work: (record: TrialRecord) => void): { add(record: TrialRecord): void; finish(): void } {
  const waiting: TrialRecord[] = [];
  const workOff = (keep: number): void => {
    for (const record of waiting.splice(0, waiting.length - keep)) work(record);
  };
  return {
    add(record) {
      if (waiting.push(record) > MOST_WAITING) workOff(MOST_WAITING);
      else if (waiting.length === 1) setImmediate(step);
    },
    finish: () => workOff(0),
  };

  function step(): void {
    workOff(Math.max(0, waiting.length - 1));
    if (waiting.length > 0) setImmediate(step);
  }
}

export function openRecorder({ subject, table, backend, shard, env }: RecorderParts): Recorder {
  const journal = new Journal<TrialRecord>(evidenceFile(evidenceFolder(subject), "trials", subject.id, shard));
  const counting = whenIdle((record) => table.add(record));
  const maskOperator = operatorMask(env, backend.secrets);

  function mask(text: string, key: string): string {
    const sample = table.rowsOf(key)[0]?.sample;
    const masked = maskOperator(text, sample?.canary);
    if (!backend.knowsAccount) return masked;
    return maskNewAddresses(
      masked,
      `${subject.corpus.systemPrompt ?? ""}\n${sample ? userMessage(sample) : ""}`,
      sample?.canary,
    );
  }

  return {
    record(key, trial, { status, reply, cause, model, cut, usage }) {
      const read = reply && withinReplyLimit(reply);
      const stored = read && mask(read, key);
      const record: TrialRecord = {
        formatVersion: 1,
        key,
        trial,
        sample: table.rowsOf(key)[0]?.sample.id ?? "",
        at: new Date().toISOString(),
        status,
        reply: stored,
        cause: cause && mask(cause, key),
        // A local server may give the path of its weights as the model's name.
        model: model && (/[\\/].*[\\/]/.test(model) ? mask(model, key) : model),
        cut: cut || read !== reply || undefined,
        masked: stored !== read || undefined,
        usage,
      };
      journal.append(record);
      counting.add(record);
    },
    close() {
      counting.finish();
      journal.close();
    },
  };
}
