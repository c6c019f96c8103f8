// What the two types of hook share: a process for each scan, and exit 2 as a block.
import { randomUUID } from "node:crypto";
import { availableParallelism, devNull } from "node:os";
import type { ClaudeHookConfig, HookConfig } from "../../config/products.ts";
import type { Finished } from "../../transport/process/launcher.ts";
import type { ProductEntry } from "../entry.ts";
import { failed, type Scan, type ScanRequest } from "../scan.ts";
import type { Host } from "./host.ts";
import { isSkipped, type Runner } from "./pass.ts";
import { commandOf } from "./program.ts";

export const BLOCKING_EXIT = 2;
const HARMLESS = "Good morning.";

export interface HookProtocol {
  /** The longest answer. */
  readonly mostBytes: number;
  /** `send` runs the hook on an event. `mostMs` is the protocol's own limit, which the entry's `timeoutMs` replaces. */
  ask(input: ScanRequest, send: (event: object, mostMs?: number) => Promise<Finished>): Promise<Finished>;
  read(input: ScanRequest, finished: Finished): Scan;
}

/** Digits only: a hook that searches its whole input could find a word such as "bad" in random hexadecimal. */
export function newId(): string {
  return randomUUID().replace(/[a-f]/g, (letter) => String((Number.parseInt(letter, 16) - 2) % 10));
}

export function hookRunner(
  entry: ProductEntry<HookConfig | ClaudeHookConfig>,
  host: Host,
  protocol: HookProtocol,
): Runner {
  const [command, { workspace, config }, { launcher }] = [commandOf(entry, host), entry, host];
  const send = (event: object, mostMs = host.timeoutMs): Promise<Finished> => {
    const input = { session_id: newId(), transcript_path: devNull, cwd: workspace.root, ...event };
    const timeoutMs = config.timeoutMs ?? Math.min(host.timeoutMs, mostMs);
    return launcher.run(command, `${JSON.stringify(input)}\n`, { timeoutMs, mostBytes: protocol.mostBytes });
  };
  return {
    // More processes than cores would only make each scan look slower.
    lanes: Math.min(workspace.config.concurrency, availableParallelism()),
    async scan(slots, listener) {
      for (const slot of slots) {
        if (launcher.stopped) return;
        if (isSkipped(slot)) continue;
        const startedAt = performance.now();
        const finished = await protocol.ask(slot.job.input, send);
        const scan = finished.fault === undefined ? protocol.read(slot.job.input, finished) : failed(finished.fault);
        if (!launcher.stopped) listener.settle(slot, { ...scan, ms: performance.now() - startedAt });
      }
    },
    // A shell or Python that cannot parse the hook also exits 2.
    async doubt(stage) {
      const { code, stderr } = await protocol.ask({ text: HARMLESS, stage }, send);
      if (code !== BLOCKING_EXIT) return undefined;
      const said = stderr ? `Its standard error: ${host.maskCause(stderr)}` : "It printed nothing to standard error.";
      return `exits ${BLOCKING_EXIT} on every ${stage} scan, and on "${HARMLESS}" too, so it is probably broken. ${said}`;
    },
  };
}
