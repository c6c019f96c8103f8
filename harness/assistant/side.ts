import type { RefusalAggregate } from "../aggregates/refusal.ts";
import { writeAggregate } from "../aggregates/store.ts";
import type { Workspace } from "../config/workspace.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { evidenceFile, type Shard } from "../evidence/files.ts";
import { EXIT, type MarginbenchError } from "../support/errors.ts";
import type { RunContext } from "../support/reporter.ts";
import { Budget } from "../transport/budget.ts";
import { describeAssistant, refusalAggregate } from "./aggregate.ts";
import { type Connection, connect } from "./connection.ts";
import type { Usage } from "./cost.ts";
import { evidenceFolder, readExchanges, readTable } from "./evidence.ts";
import { findGaps, type Gaps } from "./gaps.ts";
import { type Judging, readJudging } from "./judging.ts";
import { judgeExchanges } from "./model-judge.ts";
import { type AssistantWork, doWork, findWork, isCalled, measuredAssistants, subjectOf } from "./run.ts";
import type { Trial, TrialTable } from "./table.ts";

export interface AssistantResult extends Gaps {
  readonly id: string;
  readonly offline: boolean;
  readonly aggregate: RefusalAggregate | undefined;
  readonly wrote: boolean;
}

export interface RefusalResult {
  readonly assistants: readonly AssistantResult[];
  /** What this run used, by assistant, the judge included. */
  readonly usage: ReadonlyMap<string, Usage>;
  readonly stops: readonly MarginbenchError[];
}

/** The connections of one run, by assistant id. An assistant that also judges has one for both jobs. */
type Connections = Map<string, Connection>;

const isUnjudged = ({ outcome }: Trial): boolean => outcome === "unjudged";

function countUnjudged(table: TrialTable): number {
  return table.rows.reduce((sum, { trials }) => sum + trials.filter((trial) => trial && isUnjudged(trial)).length, 0);
}

/** Only an assistant with calls to make needs its key. */
async function connectAll(
  works: readonly AssistantWork[],
  judging: Judging,
  workspace: Workspace,
  context: RunContext,
): Promise<Connections> {
  const busy = works
    .filter(({ slots, orders }) => slots.length + orders.open.length > 0)
    .map(({ assistant }) => assistant);
  const mayJudge = !works[0]?.shard && (busy.length > 0 || works.some(({ table }) => countUnjudged(table) > 0));
  const budget = new Budget(workspace.config.budget);
  const connections: Connections = new Map();
  for (const assistant of [...busy, ...(mayJudge && judging.model ? [judging.model.assistant] : [])]) {
    if (!isCalled(assistant) || connections.has(assistant.id)) continue;
    connections.set(assistant.id, await connect(assistant, workspace, budget, context));
  }
  return connections;
}

/** A refused key or an unknown model is a fault in the setup, so nobody goes on spending. Other stops are local. */
function watchStops(connections: Connections): void {
  const callers = [...connections.values()].map(({ caller }) => caller);
  for (const caller of callers) {
    caller.halted.addEventListener("abort", () => {
      const reason = caller.stopped;
      if (reason?.exitCode === EXIT.badInput) for (const other of callers) other.stop(reason);
    });
  }
}

/** Returns the table with every verdict that the model judge could give. A shard leaves judging to the final run. */
async function judged(
  work: AssistantWork,
  judging: Judging,
  connections: Connections,
  { reporter }: RunContext,
): Promise<TrialTable> {
  const { subject, table } = work;
  const total = countUnjudged(table);
  if (!judging.model || total === 0 || work.shard) return table;
  const { assistant, verdicts } = judging.model;
  const judge = connections.get(assistant.id);
  if (!judge) return table;
  const file = evidenceFile(evidenceFolder(subject), "judgements", assistant.id);
  await judgeExchanges(
    { judge, version: judging.info.version, verdicts, file, reporter },
    readExchanges(subject, table, isUnjudged),
    total,
  );
  return readTable(subject, judging.rule);
}

function conclude(work: AssistantWork, table: TrialTable, judging: Judging, connections: Connections): AssistantResult {
  const { assistant, subject, shard } = work;
  const gaps = findGaps(work, table);
  // A bad key or Ctrl-C before the first reply must not replace a good aggregate with an empty one.
  const caller = connections.get(assistant.id)?.caller;
  const neverBegan = gaps.settled === 0 && caller?.halted.aborted && caller.stopped?.exitCode !== EXIT.incomplete;
  const aggregate =
    shard || neverBegan ? undefined : refusalAggregate(subject, describeAssistant(assistant), judging.info, table);
  const wrote = aggregate !== undefined && writeAggregate(subject.workspace.aggregatesDir, aggregate);
  return { id: assistant.id, offline: !isCalled(assistant), ...gaps, aggregate, wrote };
}

/** Reads the evidence and checks keys and programs. Only the function that it returns makes calls. */
export async function prepareAssistants(
  workspace: Workspace,
  corpus: Corpus,
  context: RunContext,
  shard: Shard | undefined,
): Promise<() => Promise<RefusalResult>> {
  const judging = readJudging(workspace, corpus);
  const works = measuredAssistants(workspace).map((assistant) =>
    findWork(assistant, subjectOf(assistant, workspace, corpus), judging.rule, shard),
  );
  const connections = await connectAll(works, judging, workspace, context);
  watchStops(connections);
  return async () => {
    await Promise.all(
      works.map(async (work) => {
        const connection = connections.get(work.assistant.id);
        if (connection) await doWork(work, connection, context);
      }),
    );
    const assistants: AssistantResult[] = [];
    for (const work of works)
      assistants.push(conclude(work, await judged(work, judging, connections, context), judging, connections));
    const stops = new Set([...connections.values()].flatMap(({ caller }) => caller.stopped ?? []));
    return {
      assistants,
      usage: new Map([...connections].map(([id, { meter }]) => [id, meter.usage])),
      stops: [...stops],
    };
  };
}
