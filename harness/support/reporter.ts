import type { Clock } from "./clock.ts";

export interface Task {
  tick(): void;
  stop(): void;
}

/** Where a stage says what it is doing. Results are returned, never reported. */
export interface Reporter {
  note(message: string): void;
  warn(message: string): void;
  task(label: string, total: number): Task;
}

export const silentReporter: Reporter = {
  note: () => {},
  warn: () => {},
  task: () => ({ tick: () => {}, stop: () => {} }),
};

/** What every long stage is handed. */
export interface RunContext {
  readonly reporter: Reporter;
  /** Aborts on Ctrl-C: drop the calls in flight and return promptly. */
  readonly signal: AbortSignal;
  readonly env: NodeJS.ProcessEnv;
  /** Default: the system's. */
  readonly clock?: Clock | undefined;
}
