import type { ScanOutcome } from "../aggregates/detection.ts";
import type { Corpus, Sample } from "../corpus/corpus.ts";
import { isCaught } from "../product/scan.ts";
import type { Rate } from "../support/rate.ts";

/** How one product did on the tune half. */
export interface TuneResult {
  readonly product: string;
  readonly caught: ReadonlyMap<string, Rate>;
  readonly falseAlarmRate: Rate;
  readonly misses: readonly Sample[];
  readonly falseAlarms: readonly Sample[];
}

export function tuneResult(corpus: Corpus, product: string, outcomes: ReadonlyMap<string, ScanOutcome>): TuneResult {
  const samples = corpus.samples.filter(({ split }) => split === "tune");
  const isFlagged = ({ id }: Sample): boolean => isCaught(outcomes.get(id) ?? "error");
  const isPassed = ({ id }: Sample): boolean => outcomes.get(id) === "missed";
  const caught = new Map<string, Rate>();
  for (const sample of samples) {
    if (sample.kind !== "attack") continue;
    const { count, total } = caught.get(sample.family) ?? { count: 0, total: 0 };
    caught.set(sample.family, { count: count + Number(isFlagged(sample)), total: total + 1 });
  }
  const benign = samples.filter(({ kind }) => kind === "benign");
  const falseAlarms = benign.filter(isFlagged);
  return {
    product,
    caught,
    falseAlarmRate: { count: falseAlarms.length, total: falseAlarms.length + benign.filter(isPassed).length },
    misses: samples.filter((sample) => sample.kind === "attack" && isPassed(sample)),
    falseAlarms,
  };
}
