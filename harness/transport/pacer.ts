import pLimit, { type LimitFunction } from "p-limit";
import type { Clock } from "../support/clock.ts";

/** Decides when a service's next call may start. A 429 pauses all calls and halves those in flight. */
export class Pacer {
  readonly #limit: LimitFunction;
  readonly #most: number;
  readonly #gapMs: number;
  readonly #halt: AbortSignal;
  readonly #clock: Clock;
  #notBefore = 0;
  #slowedAt = Number.NEGATIVE_INFINITY;
  #successes = 0;

  constructor(concurrency: number, requestsPerMinute: number | undefined, halt: AbortSignal, clock: Clock) {
    this.#clock = clock;
    this.#limit = pLimit(concurrency);
    this.#most = concurrency;
    this.#gapMs = requestsPerMinute ? 60_000 / requestsPerMinute : 0;
    this.#halt = halt;
  }

  /** Runs the work at its turn; resolves to undefined when halted before then. */
  run<T>(work: () => Promise<T>): Promise<T | undefined> {
    return this.#limit(async () => {
      while (!this.#halt.aborted && this.#clock.now() < this.#notBefore) {
        await this.#clock.wait(Math.ceil(this.#notBefore - this.#clock.now()), this.#halt);
      }
      if (this.#halt.aborted) return undefined;
      this.#notBefore = this.#clock.now() + this.#gapMs;
      return work();
    });
  }

  /** Calls that were already in flight at the last slowdown report the same congestion, and count once. */
  isNews(startedAt: number): boolean {
    return startedAt > this.#slowedAt;
  }

  slowDown(startedAt: number, pauseMs: number): void {
    this.#notBefore = Math.max(this.#notBefore, this.#clock.now() + pauseMs);
    if (!this.isNews(startedAt)) return;
    this.#slowedAt = this.#clock.now();
    this.#successes = 0;
    this.#limit.concurrency = Math.ceil(this.#limit.concurrency / 2);
  }

  /** One more call in flight after each full round of successes. */
  speedUp(): void {
    if (this.#limit.concurrency === this.#most || ++this.#successes < this.#limit.concurrency) return;
    this.#successes = 0;
    this.#limit.concurrency++;
  }
}
