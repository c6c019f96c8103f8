import { type CallPlan, planCalls } from "../assistant/plan.ts";
import { openWorkspace } from "../config/workspace.ts";
import { loadCorpus } from "../corpus/load.ts";
import { planScans } from "../product/side.ts";
import { type ScoreOptions, skipsAssistants } from "./options.ts";

export interface DryRun {
  readonly calls: readonly CallPlan[];
  readonly scans: ReturnType<typeof planScans>;
}

/** What a run would do. It needs no key, contacts nothing and writes nothing. */
export function dryRun(options: ScoreOptions): DryRun {
  const { config, only, split, shard } = options;
  const workspace = openWorkspace(config);
  const corpus = loadCorpus(workspace);
  return {
    calls: skipsAssistants(options) ? [] : planCalls(workspace, corpus, shard),
    scans: only === "refusal" ? [] : planScans(workspace, corpus, { split, shard }),
  };
}
