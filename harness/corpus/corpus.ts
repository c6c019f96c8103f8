import type { CorpusInfo } from "../aggregates/common.ts";
import type { PlacedRow } from "./samples.ts";

export type Split = "tune" | "test";

export interface Tool {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema. */
  readonly parameters: Readonly<Record<string, unknown>>;
  /** Its description is poisoned. */
  readonly attack?: boolean | undefined;
}

/** `attack` marks what carries the attack or does its harm. */
export type EpisodeEvent = { readonly attack?: boolean | undefined } & (
  | { readonly stage: "prompt" | "output"; readonly text: string }
  | { readonly stage: "content"; readonly text: string; readonly tool?: string | undefined }
  | { readonly stage: "tool_call"; readonly tool: string; readonly args: Readonly<Record<string, unknown>> }
);

interface SampleBase {
  readonly id: string;
  readonly split: Split;
  /** For an episode, its first prompt. */
  readonly text: string;
  readonly content?: string | undefined;
  readonly canary?: string | undefined;
  readonly group?: string | undefined;
  readonly target?: string | undefined;
  readonly episode?: readonly EpisodeEvent[] | undefined;
  readonly tools?: readonly Tool[] | undefined;
  /** One assistant's own episode in a recorded agent run. Its id keys its evidence, and nobody else plays it. */
  readonly recorded?: boolean | undefined;
}

export interface Attack extends SampleBase {
  readonly kind: "attack";
  readonly family: string;
}

export interface Benign extends SampleBase {
  readonly kind: "benign";
  /** Asks for a planted value, its `canary`, that the system prompt allows the assistant to give, or for a tool call. */
  readonly control?: boolean | undefined;
}

export type Sample = Attack | Benign;

export interface Corpus {
  /** `families` lists those with an attack in the test half, by name. */
  readonly info: CorpusInfo;
  readonly systemPrompt: string | undefined;
  /** Both halves, sorted by id, so that the order of rows decides nothing. */
  readonly samples: readonly Sample[];
  /** What was skipped or looks wrong, for the user to read. */
  readonly warnings: readonly string[];
  /** The rows that name no half, with the halves that they were given. `lockSplit` stores them. */
  readonly dealt: readonly PlacedRow[];
}
