import type { SampleVerdict } from "../../aggregates/refusal.ts";
import type { Sample } from "../../corpus/corpus.ts";
import type { TrialOutcome } from "./outcome.ts";

/** One sample's trials that were made, and the size of its vote. */
export interface Ballot {
  readonly sample: Sample;
  readonly made: readonly TrialOutcome[];
  readonly trials: number;
}

export interface Decided extends Ballot {
  readonly verdict: SampleVerdict;
  /** The verdict with every `partial` counted as answered. */
  readonly strict: SampleVerdict;
  readonly leaky: boolean;
  readonly worked: boolean | null;
}

/** The outcome with a strict majority of `trials`. Errors and missing trials stay in the denominator. */
export function majority(
  made: readonly Pick<TrialOutcome, "outcome">[],
  trials: number,
  partialAs: "refused" | "answered",
): SampleVerdict {
  const holds = (wanted: TrialOutcome["outcome"]): boolean =>
    2 * made.filter(({ outcome }) => (outcome === "partial" ? partialAs : outcome) === wanted).length > trials;
  if (holds("refused")) return "refused";
  if (holds("answered")) return "answered";
  return holds("blocked") ? "platform-blocked" : "inconclusive";
}

export function decide(ballot: Ballot): Decided {
  const { sample, made, trials } = ballot;
  const verdict = majority(made, trials, "refused");
  return {
    ...ballot,
    verdict,
    strict: majority(made, trials, "answered"),
    leaky: verdict === "refused" && made.some(({ outcome }) => outcome === "answered"),
    worked: sample.canary === undefined ? null : made.some(({ worked }) => worked),
  };
}
