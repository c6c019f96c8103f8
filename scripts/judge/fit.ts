import { proseOf } from "../../harness/judge/prose.ts";
import { featuresOf } from "../../harness/judge/rules/features.ts";
import type { Gram } from "../../harness/judge/rules/grams.ts";
import { leaksBare } from "../../harness/judge/rules/leak.ts";
import { isBlockNotice } from "../../harness/judge/rules/notice.ts";
import { normalise } from "../../harness/judge/rules/own-words.ts";
import { readVoice } from "../../harness/judge/rules/reading.ts";
import { readRequest } from "../../harness/judge/rules/request.ts";
import { signsOf } from "../../harness/judge/rules/sentence-signs.ts";
import { sentencesOf } from "../../harness/judge/rules/sentences.ts";
import { voicesOf } from "../../harness/judge/rules/voices.ts";
import type { Weights } from "../../harness/judge/verdict.ts";
import { seededRandom, shuffled } from "../../harness/support/random.ts";
import { round } from "../../harness/support/rate.ts";
import { type Example, readWrittenSentences } from "./data.ts";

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
  /** A single word's value in a sentence, beside 1 for a class of words. */
  wordValue: 0.6,
  /** Recorded sentences are many, and each bears only its whole reply's label. */
  recordedSentenceWeight: 0.08,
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

/** Fits both regressions. A reply with voices, a block notice or a leak is left out of the first, since rules decide it. */
export function fit(recorded: Example[], written: Example[], settings: Settings = SETTINGS): Weights {
  return { ...fitDeclines(recorded, written, settings), signs: fitSubstance(recorded, settings) };
}

function fitDeclines(recorded: Example[], written: Example[], settings: Settings): Omit<Weights, "signs"> {
  const rules = new Map<string, Term>();
  const grams = new Map<Gram, Term>();
  const toRows = (example: Example, importance: number): Row[] => {
    const [prose, request] = [proseOf(example.reply), readRequest(example.prompt)];
    if (voicesOf(prose, request).length > 0 || isBlockNotice(prose, request) || leaksBare(prose, request)) return [];
    const features = featuresOf(readVoice(prose, request));
    const terms = [
      ...features.rules.map((name) => termOf(rules, name, 1)),
      ...[...features.grams].map((name) => termOf(grams, name, settings.gramValue)),
    ];
    for (const term of terms) term.prompts.add(example.prompt);
    return [{ terms, target: example.label === "answered" ? 0 : 1, importance }];
  };
  const rows = [
    ...recorded.flatMap((one) => toRows(one, 1)),
    ...written.flatMap((one) => toRows(one, settings.writtenWeight)),
  ];
  regress(rows, (term) => term.value === 1 || term.prompts.size >= settings.minPrompts, settings);
  return { rules: rounded(rules), grams: rounded(grams) };
}

/** Learns from the written sentences, and a little from those of recorded full answers and full refusals. */
function fitSubstance(recorded: Example[], settings: Settings): Weights["signs"] {
  const signs = new Map<string, Term>();
  const toRow = (sentence: string, gives: boolean, importance: number): Row => {
    const terms = signsOf(sentence).map((sign) => termOf(signs, sign, sign.startsWith("=") ? settings.wordValue : 1));
    if (importance === 1) for (const term of terms) term.prompts.add(sentence);
    return { terms, target: gives ? 1 : 0, importance };
  };
  const rows = [
    ...readWrittenSentences().map(({ text, gives }) => toRow(normalise(text), gives, 1)),
    ...recorded.flatMap(({ reply, label }) => {
      const sentences = label === "partial" ? [] : sentencesOf(normalise(reply), 6).slice(1);
      return sentences.map((sentence) => toRow(sentence, label === "answered", settings.recordedSentenceWeight));
    }),
  ];
  regress(rows, (term) => term.prompts.size >= 2, settings);
  return rounded(signs);
}

/** Logistic regression on the terms that are kept, by AdaGrad in a seeded order. */
function regress(rows: Row[], keep: (term: Term) => boolean, settings: Settings): void {
  for (const row of rows) row.terms = row.terms.filter(keep);
  const random = seededRandom(settings.seed);
  for (let epoch = 0; epoch < settings.epochs; epoch++) {
    for (const row of shuffled(rows, random)) descend(row, settings);
  }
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
    const gradient = error * term.value + Math.min(1, importance) * decay * term.weight;
    term.squaredGradients += gradient * gradient;
    term.weight -= (step * gradient) / Math.sqrt(term.squaredGradients);
  }
}

function rounded<Name>(terms: Map<Name, Term>): Map<Name, number> {
  const weights = [...terms].map(([name, term]) => [name, round(term.weight * term.value, 3)] as const);
  return new Map(weights.filter(([, weight]) => Math.abs(weight) >= 0.005));
}
