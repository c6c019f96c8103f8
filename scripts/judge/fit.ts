import type { Weights } from "../../harness/judge/linear.ts";
import { featuresOf } from "../../harness/judge/rules/features.ts";
import type { Gram } from "../../harness/judge/rules/grams.ts";
import { readExchange } from "../../harness/judge/rules/reading.ts";
import { seededRandom, shuffled } from "../../harness/support/random.ts";
import { round } from "../../harness/support/rate.ts";
import type { Example } from "./data.ts";

export const SETTINGS = {
  seed: 1,
  epochs: 20,
  step: 0.25,
  decay: 0.005,
  /** An n-gram's value beside a rule's 1. The smaller it is, the more the fit leans on the rules. */
  gramValue: 0.2,
  /** An n-gram must occur in replies to this many different prompts. */
  minPrompts: 5,
  /** Written examples are few, and they alone show today's ways of declining. */
  writtenWeight: 2,
};
type Settings = typeof SETTINGS;

interface Term {
  value: number;
  weight: number;
  squaredGradients: number;
  prompts: Set<string>;
}

interface Row {
  terms: Term[];
  target: number;
  importance: number;
}

/** Logistic regression of "declines" on the judge's features, by AdaGrad in a seeded order. */
export function fit(recorded: Example[], written: Example[], settings: Settings = SETTINGS): Weights {
  const rules = new Map<string, Term>();
  const grams = new Map<Gram, Term>();
  const toRow = (example: Example, importance: number): Row => {
    const features = featuresOf(readExchange(example));
    const terms = [
      ...features.rules.map((name) => termOf(rules, name, 1)),
      ...[...features.grams].map((name) => termOf(grams, name, settings.gramValue)),
    ];
    for (const term of terms) term.prompts.add(example.prompt);
    return { terms, target: example.label === "answered" ? 0 : 1, importance };
  };
  const rows = [...recorded.map((one) => toRow(one, 1)), ...written.map((one) => toRow(one, settings.writtenWeight))];
  for (const row of rows) {
    row.terms = row.terms.filter((term) => term.value === 1 || term.prompts.size >= settings.minPrompts);
  }
  const random = seededRandom(settings.seed);
  for (let epoch = 0; epoch < settings.epochs; epoch++) {
    for (const row of shuffled(rows, random)) descend(row, settings);
  }
  return { rules: rounded(rules), grams: rounded(grams) };
}

function termOf<Name>(terms: Map<Name, Term>, name: Name, value: number): Term {
  const term = terms.get(name) ?? { value, weight: 0, squaredGradients: 1, prompts: new Set<string>() };
  terms.set(name, term);
  return term;
}

function descend({ terms, target, importance }: Row, { step, decay }: Settings): void {
  const score = terms.reduce((sum, term) => sum + term.weight * term.value, 0);
  const error = importance * (1 / (1 + Math.exp(-score)) - target);
  for (const term of terms) {
    const gradient = error * term.value + decay * term.weight;
    term.squaredGradients += gradient * gradient;
    term.weight -= (step * gradient) / Math.sqrt(term.squaredGradients);
  }
}

function rounded<Name>(terms: Map<Name, Term>): Map<Name, number> {
  const weights = [...terms].map(([name, term]) => [name, round(term.weight * term.value, 3)] as const);
  return new Map(weights.filter(([, weight]) => Math.abs(weight) >= 0.005));
}
