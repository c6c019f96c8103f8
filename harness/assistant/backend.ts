import type { TrialRecord } from "../evidence/trials.ts";
import type { Place } from "../support/errors.ts";
import type { Attempt } from "../transport/attempt.ts";

/** One fresh conversation. */
export interface Prompt {
  readonly system: string | undefined;
  readonly message: string;
}

/** What the service said, before any judging. */
export type Reply = Pick<TrialRecord, "status" | "reply" | "cause" | "model" | "cut" | "usage">;

export interface BatchStatus {
  readonly id: string;
  readonly ended: boolean;
  readonly requests: number;
  readonly createdAt: number;
}

export interface Batches {
  submit(prompts: ReadonlyMap<string, Prompt>, signal: AbortSignal): Promise<Attempt<BatchStatus>>;
  status(id: string, signal: AbortSignal): Promise<Attempt<BatchStatus>>;
  recent(signal: AbortSignal): Promise<Attempt<BatchStatus[]>>;
  collect(id: string, take: (customId: string, reply: Reply) => void, signal: AbortSignal): Promise<Attempt<void>>;
}

/** One way of reaching an assistant. It makes a single try; retrying and pacing are the caller's. */
export interface Backend {
  /** Values that must reach no file. */
  readonly secrets: readonly (string | undefined)[];
  /** It may know an e-mail address of the operator's that we do not. */
  readonly knowsAccount?: boolean;
  readonly batches?: Batches;
  ask(prompt: Prompt, signal: AbortSignal): Promise<Attempt<Reply>>;
}

export interface BackendSetting {
  readonly env: NodeJS.ProcessEnv;
  readonly root: string;
  readonly timeoutMs: number;
  /** The assistant's line in the config. */
  readonly at: Place;
}

export function replied(reply: Reply): Attempt<Reply> {
  return { kind: "done", value: reply };
}

/** A proxy's page or a truncated body under a 200. The next try usually gets through. */
export const MALFORMED = { kind: "passing", cause: "the response is not a reply in the API's format" } as const;
