import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { setMaxListeners } from "node:events";
import { codeOf } from "../../support/errors.ts";
import { Watchdog } from "./watchdog.ts";

const HAS_GROUPS = process.platform !== "win32";
/** A process that has left its group can hold the pipes open for ever. */
const DRAIN_MS = 500;
const TAIL_LENGTH = 16_384;

type Stream = "pipe" | "ignore";
type Streams = readonly [Stream, Stream, Stream, Stream];

export interface Ending {
  readonly code: number | null;
  /** How it ended, with its last words. Not yet masked. */
  readonly cause: string;
}

export interface Child {
  readonly process: ChildProcess;
  /** Resolves once it has ended and its output has been read. */
  readonly ended: Promise<Ending>;
  /** Ends it, and all that it started. */
  kill(): void;
}

/** Calls back after `ms`, and after input that arrived while this process was busy has been read. Returns a cancel. */
export function deadline(ms: number, expire: () => void): () => void {
  let check: NodeJS.Immediate | undefined;
  const timer = setTimeout(
    () => {
      check = setImmediate(expire);
    },
    Math.min(ms, 2 ** 31 - 1),
  );
  return () => {
    clearTimeout(timer);
    clearImmediate(check);
  };
}

function killGroup(pid: number): void {
  try {
    if (HAS_GROUPS) process.kill(-pid, "SIGKILL");
    else spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  } catch {
    // The group has already ended.
  }
}

/** Keeps the end of standard error, and returns the function that picks its most telling line. */
function watchErrors({ stderr }: ChildProcess): () => string | undefined {
  let [tail, cut] = ["", false];
  stderr?.setEncoding("utf8").on("data", (text: string) => {
    cut ||= tail.length + text.length > TAIL_LENGTH;
    tail = (tail + text).slice(-TAIL_LENGTH);
  });
  return () => {
    // A line that lost its start could hold half a secret, which no mask would know.
    const lines = tail
      .split("\n")
      .slice(cut ? 1 : 0)
      .filter((line) => line.trim() !== "");
    return lines.findLast((line) => /^[\w.]*(Error|Exception)\b/.test(line)) ?? lines.at(-1);
  };
}

function endingOf(child: ChildProcess): Promise<Ending> {
  const lastWords = watchErrors(child);
  return new Promise((resolve) => {
    child.on("error", (error) => resolve({ code: null, cause: `could not be started (${codeOf(error)})` }));
    child.on("exit", () => {
      const cancel = deadline(DRAIN_MS, () => {
        for (const stream of child.stdio) stream?.destroy();
      });
      child.on("close", cancel);
    });
    child.on("close", (code, signal) => {
      const [how, words] = [signal ? `was ended by ${signal}` : `exited with code ${code}`, lastWords()];
      resolve({ code, cause: words ? `${how}: ${words}` : how });
    });
  });
}

/** Starts one product's processes, each in a group of its own, and sees that none outlives the run. */
export class Launcher {
  readonly #place: { cwd: string; env: NodeJS.ProcessEnv };
  readonly #signal: AbortSignal;
  readonly #children = new Set<Child>();
  #watchdog: Watchdog | undefined;
  #closed = false;

  constructor(cwd: string, env: NodeJS.ProcessEnv, signal: AbortSignal) {
    this.#place = { cwd, env };
    this.#signal = signal;
    setMaxListeners(0, signal);
    signal.addEventListener("abort", this.#killAll);
  }

  /** True after Ctrl-C or `close`: start nothing more. */
  get stopped(): boolean {
    return this.#closed || this.#signal.aborted;
  }

  /** `streams` are its descriptors 0 to 3. */
  start(command: readonly string[], streams: Streams = ["pipe", "pipe", "pipe", "ignore"]): Child {
    if (HAS_GROUPS) this.#watchdog ??= new Watchdog();
    const watchdog = this.#watchdog?.isWatching ? this.#watchdog : undefined;
    const [program = "", ...args] = watchdog?.wrap(command) ?? command;
    const stdio = [...streams, watchdog?.input ?? ("ignore" as const)];
    const started = spawn(program, args, { ...this.#place, stdio, detached: HAS_GROUPS, windowsHide: true });
    let group = started.pid;
    const kill = (): void => {
      if (group === undefined) return;
      killGroup(group);
      watchdog?.forget(group);
      // The number may soon be another's.
      group = undefined;
    };
    // A broken pipe means that the process has ended, and `ended` says how.
    for (const stream of started.stdio ?? []) stream?.on("error", () => {});
    const child = { process: started.on("exit", kill), ended: endingOf(started), kill };
    this.#children.add(child);
    void child.ended.then(() => this.#children.delete(child));
    return child;
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#signal.removeEventListener("abort", this.#killAll);
    this.#killAll();
    await Promise.all([...this.#children].map(({ ended }) => ended));
    await this.#watchdog?.close();
  }

  readonly #killAll = (): void => {
    for (const child of this.#children) child.kill();
  };
}
