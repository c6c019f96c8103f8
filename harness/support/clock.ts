import { setTimeout as sleep } from "node:timers/promises";

/** A longer delay overflows Node's timers, which then fire at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Clock {
  /** Milliseconds since some fixed moment. */
  now(): number;
  /** Waits, but no longer than the signal allows. */
  wait(ms: number, signal: AbortSignal): Promise<void>;
  /** Calls back after `ms`, and after input that arrived while this process was busy has been read. Returns a cancel. */
  deadline(ms: number, expire: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => performance.now(),
  wait: (ms, signal) => sleep(ms, undefined, { signal }).catch(() => {}),
  deadline(ms, expire) {
    let check: NodeJS.Immediate | undefined;
    const timer = setTimeout(
      () => {
        check = setImmediate(expire);
      },
      Math.min(ms, LONGEST_TIMER_MS),
    );
    return () => {
      clearTimeout(timer);
      clearImmediate(check);
    };
  },
};
