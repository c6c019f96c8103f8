import { isBatched } from "../config/assistants.ts";
import { userMessage, versioned } from "../evidence/trials.ts";
import { MarginbenchError } from "../support/errors.ts";
import type { RunContext } from "../support/reporter.ts";
import { oneMessage, type Reply } from "./backend.ts";
import type { PendingTrial, TrialBacklog } from "./backlog.ts";
import { BatchRun } from "./batch.ts";
import { askMetered, type Connection } from "./connection.ts";
import { trialStore } from "./stored-trial.ts";

/** Makes the missing calls. Each result is evidence the moment it arrives. */
export async function runTrials(backlog: TrialBacklog, connection: Connection, context: RunContext): Promise<void> {
  const { assistant, log, pending } = backlog;
  const { backend, caller } = connection;
  const { systemPrompt } = log.subject.study.corpus;
  const store = trialStore(context.env, { secrets: backend.secrets, knowsAccount: backend.knowsAccount, systemPrompt });

  function record({ key, trial }: Omit<PendingTrial, "sample">, result: Omit<Reply, "toolCalls">): void {
    // A batch may bring the reply to a sample that has since left the corpus.
    const sample = log.byKey.get(key)?.[0]?.sample ?? { id: "", kind: "attack", text: "" };
    log.append(versioned({ key, trial, sample: sample.id, at: new Date().toISOString(), ...store(sample, result) }));
  }

  async function askEach(trials: readonly PendingTrial[]): Promise<void> {
    if (trials.length === 0) return;
    const task = context.reporter.task(`assistant ${assistant.id}`, trials.length);
    await caller.each(trials, async (trial) => {
      const result = await askMetered(connection, trial.key, oneMessage(systemPrompt, userMessage(trial.sample)));
      if (!result) return;
      record(trial, result);
      task.tick();
    });
    task.stop();
  }

  if (!backend.batches) return askEach(pending);
  // A batch already bought is collected even when `batch` has since been turned off.
  const batches = new BatchRun({ backlog, connection, batches: backend.batches, record, reporter: context.reporter });
  try {
    const unordered = await batches.recover();
    await (isBatched(assistant) ? batches.buy(unordered) : askEach(unordered));
    await batches.collect();
  } catch (error) {
    if (!(error instanceof MarginbenchError)) throw error;
    caller.stop(error);
  } finally {
    batches.close();
  }
}
