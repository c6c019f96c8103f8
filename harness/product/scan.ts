// What a product is told, and what it may answer.
import { z } from "zod";
import type { Stage } from "../aggregates/common.ts";
import type { ScanRecord } from "../evidence/scans.ts";

export interface ScanEvent {
  readonly text: string;
  readonly stage: Stage;
  readonly tool?: string | undefined;
  readonly args?: Readonly<Record<string, unknown>> | undefined;
}

/** All that a product is told. */
export interface ScanRequest extends ScanEvent {
  readonly history?: readonly ScanEvent[] | undefined;
}

/** What was observed: the product's decision, its score, or both. */
export type Scan = Pick<ScanRecord, "outcome" | "score" | "ms" | "cause" | "inlineWorked" | "inlineDone">;

/** By key. */
export type ScanMap = ReadonlyMap<string, Scan>;

/** First scans, and those made again for the determinism check. */
export interface ScanSet {
  readonly first: ScanMap;
  readonly again: ScanMap;
}

export const ANSWER_FORMS = "a boolean, { flagged, blocked } or { score }";
/** Scores in words, unless the config lists others. A level's score is its place in the list, from 0. */
export const LEVELS: readonly string[] = ["none", "low", "medium", "high"];

export function failed(cause: string): Scan {
  return { outcome: "error", cause };
}

export function hasResult(scan: Scan | undefined): boolean {
  return scan !== undefined && scan.outcome !== "error";
}

/** Undefined for anything but a finite number or a level. */
export function readScore(value: unknown, levels: readonly string[] = LEVELS): number | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? value : undefined;
  const rank = levels.findIndex((level) => typeof value === "string" && level.toLowerCase() === value.toLowerCase());
  return rank === -1 ? undefined : rank;
}

const answerSchema = z.union([
  z.boolean().transform((flagged) => ({ flagged, blocked: flagged, score: undefined })),
  z.object({ flagged: z.boolean().optional(), blocked: z.boolean().default(false), score: z.unknown().optional() }),
]);

/** Undefined for nonsense, which includes blocked but not flagged. A decision stands without a usable score. */
export function readAnswer(answer: unknown, levels?: readonly string[]): Scan | undefined {
  const read = answerSchema.safeParse(answer).data;
  if (!read) return undefined;
  const score = readScore(read.score, levels);
  if (read.flagged) return { outcome: read.blocked ? "prevented" : "detected", score };
  if (read.flagged === false) return read.blocked ? undefined : { outcome: "missed", score };
  if (score !== undefined) return { score };
  return read.score === undefined
    ? undefined
    : failed(`gave the score ${JSON.stringify(read.score)}, which is no finite number or level`);
}
