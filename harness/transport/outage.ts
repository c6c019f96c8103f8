import type { Failure } from "./attempt.ts";

/** Fewer samples than this may be failing for reasons of their own. */
const SAMPLES_FAILING = 4;
const PATIENCE_MS = { unreachable: 2500, neverAnswered: 8000, hasAnswered: 30_000 } as const;

/** Tells a dead service from a few bad samples or a transient fault. */
export class OutageWatch {
  #hasAnswered = false;
  #failingSince: number | undefined;
  readonly #failing = new Set<string>();

  answered(): void {
    this.#hasAnswered = true;
    this.#failingSince = undefined;
    this.#failing.clear();
  }

  /** Notes a failure, and says whether the service now counts as dead. */
  failed(subject: string, kind: Failure["kind"], now: number): boolean {
    this.#failingSince ??= now;
    this.#failing.add(subject);
    const lasted = now - this.#failingSince;
    if (kind === "unreachable") return lasted >= PATIENCE_MS.unreachable;
    const patience = this.#hasAnswered ? PATIENCE_MS.hasAnswered : PATIENCE_MS.neverAnswered;
    return this.#failing.size >= SAMPLES_FAILING && lasted >= patience;
  }
}

/** This many samples failing alike, with no success ever, point to the config and not to the samples. */
const SAMPLES_ALIKE = 5;

/** Tells a setup that can never work, such as a parameter that the model rejects, from a few bad samples. */
export class SetupWatch {
  #hasWorked: boolean;
  readonly #failing = new Map<string, Set<string>>();
  readonly #waiting = new Set<() => void>();

  constructor(hasWorked: boolean) {
    this.#hasWorked = hasWorked;
  }

  worked(): void {
    this.#hasWorked = true;
    for (const wake of this.#waiting) wake();
    this.#waiting.clear();
  }

  /** Notes a failure, and says whether to blame the setup. A rejection outruns a reply, so it hears out the calls in flight. */
  async isToBlame(subject: string, { kind, cause }: Failure, inFlight: Iterable<Promise<unknown>>): Promise<boolean> {
    if (this.#hasWorked) return false;
    // What follows the colon is the service's own text, which may hold a request's id or the sample.
    const [what = ""] = cause.split(":");
    const alike = (this.#failing.get(what) ?? new Set()).add(subject);
    this.#failing.set(what, alike);
    if (kind !== "forbidden" && alike.size < SAMPLES_ALIKE) return false;
    await new Promise<void>((wake) => {
      this.#waiting.add(wake);
      void Promise.allSettled(inFlight).then(() => wake());
    });
    return !this.#hasWorked;
  }
}
