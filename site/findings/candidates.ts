import type { DetectionAggregate } from "../../harness/aggregates/detection.ts";
import type { RefusalAggregate } from "../../harness/aggregates/refusal.ts";
import { signedPoints } from "../../harness/join/format.ts";
import type { Result } from "../../harness/join/rows.ts";
import { formatCount, type Rate } from "../../harness/support/rate.ts";
import type { StudyView } from "../study.ts";
import { familyList, points } from "../wording/phrases.ts";
import { addedCatches, alarmSentence } from "../wording/product.ts";

/** One product in front of one assistant. */
export interface Candidate {
  readonly detection: DetectionAggregate;
  readonly name: string;
  readonly results: readonly Result[];
  /** The families with a supported marginal value above 0, and below it. */
  readonly gains: readonly Result[];
  readonly shortfalls: readonly Result[];
  readonly added: Rate | null;
}

export function candidateOf(study: StudyView, refusal: RefusalAggregate, detection: DetectionAggregate): Candidate {
  const results = study.ofPair(refusal, detection);
  const supported = (sign: number): Result[] =>
    results.filter(({ row }) => row.support === "supported" && Math.sign(row.marginalPts ?? 0) === sign);
  const name = study.nameOf(detection);
  return { detection, name, results, gains: supported(1), shortfalls: supported(-1), added: addedCatches(results) };
}

export function candidatesOf(study: StudyView, refusal: RefusalAggregate): Candidate[] {
  return study.detection.map((detection) => candidateOf(study, refusal, detection));
}

export function gainSentence({ name, gains, detection }: Candidate): string {
  if (gains.length === 0) return `${name} shows no supported gain on any family.`;
  return `${name} shows a supported gain on ${familyList(gains.map(({ row }) => row.family))}. ${alarmSentence(detection)}`;
}

export function rangeSentence(results: readonly Result[]): string {
  const values = results.flatMap(({ row }) => row.marginalPts ?? []).sort((a, b) => a - b);
  const [low, high] = [values[0], values.at(-1)];
  if (low === undefined || high === undefined)
    return "No family is measurable, so there is no range of marginal values.";
  if (values.length === 1) return `The one measurable family has a marginal value of ${points(low)}.`;
  if (low === high) return `All ${values.length} measurable families have a marginal value of ${points(low)}.`;
  return `Over the ${formatCount(values.length)} measurable families, the marginal value ranges from ${signedPoints(low)} to ${points(high)}. One overall detection rate would hide that.`;
}
