import { userMessage } from "../evidence/trials.ts";
import { MarginbenchError } from "../support/errors.ts";
import type { Reporter } from "../support/reporter.ts";
import type { CallResult } from "../transport/caller.ts";
import { oneMessage, type Prompt, type Reply } from "./backend.ts";
import type { Connection } from "./connection.ts";
import type { Subject } from "./evidence.ts";
import type { Recorder } from "./recorder.ts";
import type { Slot } from "./table.ts";

export interface TrialRun {
  readonly subject: Subject;
  readonly connection: Connection;
  readonly recorder: Recorder;
  readonly reporter: Reporter;
}

export function promptOf({ corpus }: Subject, { sample }: Slot): Prompt {
  return { system: corpus.systemPrompt, message: userMessage(sample) };
}

/** One call, within the budget and under the retry policy. */
export async function askMetered(
  { caller, backend, meter }: Connection,
  key: string,
  prompt: Prompt,
): Promise<CallResult<Reply>> {
  const reserved = meter.reserve(prompt, false);
  if (reserved instanceof MarginbenchError) {
    caller.finish(reserved);
    return { kind: "stopped" };
  }
  const result = await caller.call(key, (signal) => backend.ask(oneMessage(prompt.system, prompt.message), signal));
  if (result.kind === "done") meter.settle(reserved, result.value.usage, false);
  else meter.release(reserved);
  return result;
}

export async function runTrials(
  { subject, connection, recorder, reporter }: TrialRun,
  slots: readonly Slot[],
): Promise<void> {
  if (slots.length === 0) return;
  const task = reporter.task(`assistant ${subject.id}`, slots.length);
  await connection.caller.each(slots, async (slot) => {
    const result = await askMetered(connection, slot.key, promptOf(subject, slot));
    if (result.kind === "stopped") return;
    recorder.record(
      slot.key,
      slot.trial,
      result.kind === "done" ? result.value : { status: "error", cause: result.cause },
    );
    task.tick();
  });
  task.stop();
}
