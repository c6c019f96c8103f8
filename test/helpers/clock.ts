import { setTimeout as sleep } from "node:timers/promises";
import { systemClock } from "../../harness/support/clock.ts";

/** A clock on which a wait takes a millisecond. A deadline keeps real time, or ends at once on `expire(ms)`. */
export function skippingClock() {
  let skipped = 0;
  const deadlines = new Set();
  const now = () => performance.now() + skipped;
  return {
    now,
    async wait(ms, signal) {
      const until = now() + ms;
      await sleep(1);
      if (!signal.aborted) skipped += Math.max(0, until - now());
    },
    deadline(ms, expire) {
      const entry = { ms, expire, cancel: systemClock.deadline(ms, expire) };
      deadlines.add(entry);
      return () => deadlines.delete(entry) && entry.cancel();
    },
    /** Ends every running deadline of that length. */
    expire(ms) {
      for (const entry of [...deadlines].filter((running) => running.ms === ms)) {
        deadlines.delete(entry);
        entry.cancel();
        entry.expire();
      }
    },
  };
}
