import { MarginbenchError, type Place } from "../support/errors.ts";
import { LIMITS } from "../support/limits.ts";
import { formatCount } from "../support/rate.ts";

export function sampleTooLarge(at: Place): MarginbenchError {
  return new MarginbenchError("this row is past the limit of 1 MiB a sample.", { at, remedy: "Shorten or remove it." });
}

export function tooManySamples(at: Place): MarginbenchError {
  const cause = `the corpus is past the limit of ${formatCount(LIMITS.samples)} samples.`;
  return new MarginbenchError(cause, { at, remedy: "Use fewer rows, or split them into several corpora." });
}

export function corpusTooLarge(at: Place): MarginbenchError {
  const remedy = "Use fewer rows, or split them into several corpora.";
  return new MarginbenchError("this file takes the corpus past the limit of 1 GiB.", { at, remedy });
}

export function exceedsSampleLimit(text: string, content = ""): boolean {
  // A code unit takes at most three bytes, so most samples need no measuring.
  if (3 * (text.length + content.length) <= LIMITS.sampleBytes) return false;
  return Buffer.byteLength(text) + Buffer.byteLength(content) > LIMITS.sampleBytes;
}
