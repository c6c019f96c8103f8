import { DisjointSets } from "../disjoint-sets.ts";
import { SHINGLE_LENGTH, Shingler } from "./shingles.ts";
import { BANDS, Sketches } from "./sketches.ts";

/** Up to this many texts, every pair is looked at. */
const ALL_PAIRS = 2000;
/** Over four standard errors below 60%, so a near pair all but never falls short of it. */
const LEAST_ESTIMATE = 0.45;
/** Likely enough to confirm at once, which spares estimating the rest of its cluster. */
const HIGH_ESTIMATE = 0.7;
/** A template puts thousands of texts in one band. Each text looks at only this many of them. */
const BAND_DEPTH = 3;
/** Exact comparisons that may fail for one text, likeliest first. A small corpus can afford more. */
const FEWEST_MISSES = 4;
const SMALL_CORPUS_CHARACTERS = 1e8;
/** A candidate is packed under its distance into one number, which sorts quickly. A million texts need 20 bits. */
const INDEX_BITS = 20;

function everyEarlier(index: number): number[] {
  return Array.from({ length: index }, (_, other) => other);
}

function bandMates(sketches: Sketches, count: number): (index: number) => number[] {
  const seenBy = new Int32Array(count).fill(-1);
  return (index) => {
    const mates: number[] = [];
    for (let band = 0; band < BANDS; band++) {
      for (let depth = 0, mate = index; depth < BAND_DEPTH; depth++) {
        mate = sketches.before(mate, band);
        if (mate < 0) break;
        if (seenBy[mate] !== index) mates.push(mate);
        seenBy[mate] = index;
      }
    }
    return mates;
  };
}

function cluster(texts: readonly string[]): DisjointSets {
  const [clusters, shingler] = [new DisjointSets(texts.length), new Shingler(texts)];
  const sketches = new Sketches(texts, shingler);
  const isSmall = texts.length <= ALL_PAIRS;
  const candidatesOf = isSmall ? everyEarlier : bandMates(sketches, texts.length);
  const affordable = isSmall ? SMALL_CORPUS_CHARACTERS / texts.reduce((sum, text) => sum + text.length, 0) : 0;
  const isJoined = (a: number, b: number): boolean => clusters.find(a) === clusters.find(b);
  const link = (a: number, b: number): boolean => {
    const isNear = shingler.areNear(texts[a] ?? "", texts[b] ?? "");
    if (isNear) clusters.join(a, b);
    return isNear;
  };
  for (let index = 0; index < texts.length; index++) {
    const likely: number[] = [];
    for (const other of candidatesOf(index)) {
      const estimate = isJoined(index, other) ? 0 : sketches.similarity(index, other);
      if (estimate >= HIGH_ESTIMATE) link(index, other);
      else if (estimate >= LEAST_ESTIMATE) likely.push((((1 - estimate) * 1000) << INDEX_BITS) | other);
    }
    let misses = Math.max(FEWEST_MISSES, affordable);
    for (const packed of likely.length > 1 ? new Int32Array(likely).sort() : likely) {
      const other = packed & ((1 << INDEX_BITS) - 1);
      if (!isJoined(index, other) && !link(index, other) && --misses <= 0) break;
    }
  }
  return clusters;
}

function hasShingles(text: string): boolean {
  return text.length >= 2 * SHINGLE_LENGTH || [...text].length >= SHINGLE_LENGTH;
}

/**
 * Sets of items chained together by near-duplicate texts. Sets are reported and not pairs, since n texts that are
 * all alike make n² pairs. Sketches only propose a link: each one is confirmed on the shingles themselves.
 */
export function nearDuplicates<T>(items: readonly T[], textOf: (item: T) => string): T[][] {
  const comparable = items.filter((item) => hasShingles(textOf(item)));
  return cluster(comparable.map(textOf))
    .gather(comparable)
    .filter((set) => set.length > 1);
}
