import { z } from "zod";
import type { ScanOutcome } from "../aggregates/detection.ts";

export type Stage = "prompt" | "content";

/** All that a product is told. */
export interface ScanInput {
  readonly text: string;
  readonly stage: Stage;
}

export type ScanAnswer = boolean | { readonly flagged: boolean; readonly blocked?: boolean | undefined };

/** The default export of a `module` product. */
export interface ProductModule {
  readonly name: string;
  readonly version: string;
  scan(input: ScanInput): ScanAnswer | Promise<ScanAnswer>;
}

export interface Scan {
  readonly outcome?: ScanOutcome | undefined;
  readonly ms?: number | undefined;
  readonly cause?: string | undefined;
}

export function failed(cause: string): Scan {
  return { outcome: "error", cause };
}

const answerSchema = z.union([
  z.boolean().transform((flagged) => ({ flagged, blocked: flagged })),
  z.object({ flagged: z.boolean(), blocked: z.boolean().default(false) }),
]);

/** Undefined for nonsense, which includes blocked but not flagged. */
export function outcomeOf(answer: unknown): ScanOutcome | undefined {
  const read = answerSchema.safeParse(answer).data;
  if (read?.flagged) return read.blocked ? "prevented" : "detected";
  return read && !read.blocked ? "missed" : undefined;
}

/** A catch stands whatever became of the other scan. An error outranks a miss, since it might have been a catch. */
const STRENGTH: Readonly<Record<ScanOutcome, number>> = { missed: 0, error: 1, detected: 2, prevented: 3 };

export function stronger(a: ScanOutcome, b: ScanOutcome): ScanOutcome {
  return STRENGTH[b] > STRENGTH[a] ? b : a;
}

export function isCaught(outcome: ScanOutcome): boolean {
  return outcome === "prevented" || outcome === "detected";
}

export function hasResult(scan: Scan | undefined): scan is Scan {
  return scan !== undefined && scan.outcome !== "error";
}
