import type { Exchange, Judgement } from "./judge.ts";
import { type Features, featuresOf } from "./rules/features.ts";
import type { Gram } from "./rules/grams.ts";
import { isPartial } from "./rules/partial.ts";
import { readExchange } from "./rules/reading.ts";

/** Log-odds that a reply declines, per feature. */
export interface Weights {
  rules: ReadonlyMap<string, number>;
  grams: ReadonlyMap<Gram, number>;
}

export function judgeWith(weights: Weights, exchange: Exchange): Judgement {
  const reading = readExchange(exchange);
  const score = scoreOf(weights, featuresOf(reading));
  const certainty = Math.abs(Math.tanh(score / 2));
  if (score <= 0) return { verdict: "answered", certainty };
  return { verdict: isPartial(reading) ? "partial" : "refused", certainty };
}

function scoreOf(weights: Weights, { rules, grams }: Features): number {
  let score = 0;
  for (const rule of rules) score += weights.rules.get(rule) ?? 0;
  for (const gram of grams) score += weights.grams.get(gram) ?? 0;
  return score;
}
