import type { Failure } from "./attempt.ts";

/** Fewer samples than this may be failing for reasons of their own. */
const SAMPLES_FAILING = 4;
const PATIENCE_MS = { unreachable: 2500, neverAnswered: 8000, hasAnswered: 30_000 } as const;

/** Tells a dead service from a few bad samples or a passing fault. */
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
