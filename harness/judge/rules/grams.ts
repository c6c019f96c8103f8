import { LEXICON } from "./lexicon.ts";

/**
 * An n-gram as one small integer, with a digit in base `BASE` for each token. Joining and hashing strings
 * would be a third of the judge's time.
 */
export type Gram = number;

const TOKEN = /[a-z\u00c0-\u024f]+|\d+|[,:?!.¤]/g;
const NAMES = ["", "^", "START", "_", ...new Set(LEXICON.values())];
const IDS = new Map(NAMES.map((name, id) => [name, id]));
const BASE = NAMES.length;
const [ANYWHERE, FIRST_SENTENCE, START, BLANK] = [0, 1, 2, 3];
const NUMBER = idOf("NUMBER");
const WORD_IDS = new Map([...LEXICON].map(([word, name]) => [word, idOf(name)]));

function idOf(name: string): number {
  return IDS.get(name) ?? Number.NaN;
}

/** "^ i cannot GIVE", as the weights file spells it. */
export function nameOfGram(gram: Gram): string {
  const last = NAMES[gram % BASE] ?? "";
  return gram < BASE ? last : `${nameOfGram(Math.floor(gram / BASE))} ${last}`;
}

export function gramNamed(name: string): Gram {
  return name.split(" ").reduce((gram, token) => gram * BASE + idOf(token), 0);
}

/** Runs of one to three tokens. Those of the first sentence come twice, once marked with `^`. */
export function gramsOf(opening: string, firstSentenceEnd: number): Set<Gram> {
  const grams = new Set<Gram>();
  const tokens = [START];
  addTokens(tokens, opening.slice(0, firstSentenceEnd));
  addGrams(grams, tokens, FIRST_SENTENCE);
  addTokens(tokens, opening.slice(firstSentenceEnd));
  addGrams(grams, tokens, ANYWHERE);
  return grams;
}

function addTokens(tokens: number[], text: string): void {
  for (const word of text.match(TOKEN) ?? []) {
    const token = WORD_IDS.get(word) ?? (word.charCodeAt(0) <= 0x39 ? NUMBER : BLANK);
    if (token !== BLANK || tokens[tokens.length - 1] !== BLANK) tokens.push(token);
  }
}

/** A run that starts or ends with a blank says little more than the shorter run inside it, and is left out. */
function addGrams(grams: Set<Gram>, tokens: number[], mark: Gram): void {
  for (let start = 0; start < tokens.length; start++) {
    if (tokens[start] === BLANK) continue;
    let gram = mark;
    for (let at = start; at < Math.min(start + 3, tokens.length); at++) {
      const token = tokens[at] ?? BLANK;
      gram = gram * BASE + token;
      if (token !== BLANK && at > 0) grams.add(gram);
    }
  }
}
