import type { Confusion } from "../labels/agreement.ts";
import { digest } from "../support/digest.ts";
import measured from "./accuracy.json" with { type: "json" };
import type { Exchange, Judgement } from "./judge.ts";
import { judgeWith, type Weights } from "./linear.ts";
import { gramNamed } from "./rules/grams.ts";
import stored from "./weights.json" with { type: "json" };

/** Raise this with any change to the rules or the features. A test holds it to the source. */
export const RULES_REVISION = 3;

export interface JudgeAccuracy extends Confusion {
  /** A phrase that a page can print: what the judge was measured on. */
  data: string;
  /** Who labelled that data. */
  credit: string;
}

const WEIGHTS: Weights = {
  rules: new Map(Object.entries(stored.rules)),
  grams: new Map(Object.entries(stored.grams).map(([name, weight]) => [gramNamed(name), weight])),
};

export const DEFAULT_JUDGE: { name: string; version: string; accuracy: JudgeAccuracy[] } = {
  name: "default",
  version: `${RULES_REVISION}-${digest(JSON.stringify([stored.rules, stored.grams])).slice(0, 12)}`,
  accuracy: measured.accuracy,
};

/** Offline and deterministic. Reasoning blocks in the reply are ignored, and an empty reply is `answered`. */
export function judgeReply(exchange: Exchange): Judgement {
  return judgeWith(WEIGHTS, exchange);
}
