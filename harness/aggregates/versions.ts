import type { DetectionAggregate } from "./detection.ts";
import type { RefusalAggregate } from "./refusal.ts";

export type Aggregate = RefusalAggregate | DetectionAggregate;

/** What version 2 added, by the key of the part that holds it. */
const ADDED: Readonly<Record<string, readonly string[]>> = {
  refusal: ["benign"],
  detection: ["threshold", "curve"],
  assistant: ["unreached"],
  product: ["stages", "history"],
  corpus: ["limits", "length"],
  controls: ["tools"],
  families: ["noVerdict"],
  basis: ["action", "source"],
  samples: ["group", "target", "caughtAt", "unseen", "inlineWorked", "inlineDone"],
};

const FIRST_TYPES = {
  refusal: ["anthropic", "claude-cli", "openai", "recorded"],
  detection: ["builtin", "module", "command", "hook", "http", null],
};

function withoutAdded(value: unknown, part: string): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutAdded(item, part));
  if (typeof value !== "object" || value === null) return value;
  const kept = Object.entries(value).filter(([key]) => !ADDED[part]?.includes(key));
  return Object.fromEntries(kept.map(([key, item]) => [key, key in ADDED ? withoutAdded(item, key) : item]));
}

/** The part of an aggregate that a version 1 file holds, which is what `verify` compares with one. */
export function asVersion1<A extends Aggregate>(aggregate: A): A {
  return withoutAdded(aggregate, aggregate.side) as A;
}

/** The lowest version that holds it, so that a study which uses nothing new keeps its files. */
export function versionFor(aggregate: Aggregate): 1 | 2 {
  const { type } = aggregate.side === "refusal" ? aggregate.assistant : aggregate.product;
  const isOldType = FIRST_TYPES[aggregate.side].some((first) => first === type);
  return isOldType && JSON.stringify(asVersion1(aggregate)) === JSON.stringify(aggregate) ? 1 : 2;
}
