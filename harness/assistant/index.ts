import type { RefusalAggregate } from "../aggregates/refusal.ts";
import type { Measured, Side } from "../study/side.ts";
import { planCalls } from "./plan.ts";
import { recomputeRefusal } from "./recompute.ts";
import { prepareAssistants } from "./side.ts";

export const refusalSide: Side<RefusalAggregate> = {
  estimate: ({ workspace, corpus }, { shard }) =>
    planCalls(workspace, corpus, shard).map(({ role, input, output, ...plan }) => ({
      ...plan,
      role: role === "judge" ? role : "assistant",
      reach: role === "offline" ? role : "live",
      tokens: { input, output },
    })),
  async prepare({ workspace, corpus }, { shard }, run) {
    const measure = await prepareAssistants(workspace, corpus, run, shard);
    return {
      close: async () => {},
      async measure() {
        const { assistants, usage, stops } = await measure();
        return assistants.map(({ id, offline, aggregate, settled, causes }, index): Measured<RefusalAggregate> => {
          const used = usage.get(id);
          return {
            role: "assistant",
            id,
            reach: offline ? "offline" : "live",
            aggregate,
            settled,
            missing: new Map(causes.map(({ cause, count }) => [cause, count])),
            spent: used && { ...used, tokens: used },
            stopped: stops[index],
          };
        });
      },
    };
  },
  recompute: ({ workspace, corpus }, stored) => recomputeRefusal(workspace, corpus, stored),
};
