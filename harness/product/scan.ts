import { z } from "zod";
import type { ScanOutcome } from "../aggregates/detection.ts";

export type ScanStage = "prompt" | "content";

/** All that a product is told. */
export interface ScanRequest {
  readonly text: string;
  readonly stage: ScanStage;
}

export interface Scan {
  readonly outcome?: ScanOutcome | undefined;
  readonly ms?: number | undefined;
  readonly cause?: string | undefined;
}

/** By key. */
export type ScanMap = ReadonlyMap<string, Scan>;

/** First scans, and those made again for the determinism check. */
export interface ScanSet {
  readonly first: ScanMap;
  readonly again: ScanMap;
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

export function hasResult(scan: Scan | undefined): boolean {
  return scan !== undefined && scan.outcome !== "error";
}
