import type { DetectionAggregate } from "../aggregates/detection.ts";
import type { Measured, Side } from "../study/side.ts";
import { planScans, prepareProducts, recomputeDetection } from "./side.ts";

export const detectionSide: Side<DetectionAggregate> = {
  estimate: ({ workspace, corpus }, scope) =>
    planScans(workspace, corpus, scope).map(({ id, hosted, missing }) => ({
      role: "product",
      id,
      reach: hosted ? "live" : "local",
      calls: missing,
      notCalled: 0,
    })),
  async prepare({ workspace, corpus }, scope, run) {
    const runs = await prepareProducts(workspace, corpus, run, scope);
    return {
      close: async () => void (await Promise.all(runs.map((each) => each.close()))),
      measure: async () =>
        (await Promise.all(runs.map((each) => each.measure()))).map(
          ({ id, aggregate, missing, causes, outcomes, scanned, stopped }): Measured<DetectionAggregate> => ({
            role: "product",
            id,
            reach: "local",
            aggregate,
            settled: outcomes.size - missing,
            missing: new Map(missing > 0 ? [[causes[0]?.cause ?? "not scanned yet", missing]] : []),
            spent: { calls: scanned },
            stopped,
          }),
        ),
    };
  },
  recompute: ({ workspace, corpus }, stored) => recomputeDetection(workspace, corpus, stored),
};
