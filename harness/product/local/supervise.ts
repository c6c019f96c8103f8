import { tryJson } from "../../support/json.ts";
import type { Channel } from "../../transport/process/channel.ts";
import type { Launcher } from "../../transport/process/launcher.ts";
import { failed, readAnswer, type Scan, type ScanRequest } from "../scan.ts";
import { isSkipped, type Listener, type ScanSlot } from "./pass.ts";

const SURPLUS = "printed more than one answer, or a flood, for one text";

/** An `error` is surely this text's doing. A `fault` may be the late effect of an earlier text. */
export type LifeReply = Scan | { readonly fault: string };

/** One life of a long-lived product. */
export interface Life {
  readonly channel: Channel;
  ask(input: ScanRequest): Promise<LifeReply>;
}

interface Supervised {
  readonly launcher: Launcher;
  /** Whether one stray line could put its later answers out of step. */
  readonly canSlip: boolean;
  start(): Life;
}

interface Shift {
  readonly answered: ScanSlot[];
  /** The first slot that is not settled. */
  readonly next: number;
  readonly fault?: string;
  readonly surplus?: boolean;
}

function isAnswer(line: string): boolean {
  return readAnswer(tryJson(line)) !== undefined;
}

/** Sends texts to one new process, one at a time, until they end or it fails. */
async function serve(
  product: Supervised,
  slots: readonly ScanSlot[],
  from: number,
  listener: Listener,
): Promise<Shift> {
  const { channel, ask } = product.start();
  const answered: ScanSlot[] = [];
  let next = from;
  try {
    for (; next < slots.length && !(answered.length > 0 && channel.hasSurplus); next++) {
      const slot = slots[next];
      if (!slot || isSkipped(slot)) continue;
      const reply = await ask(slot.job.input);
      if (product.launcher.stopped) return { answered, next };
      if ("fault" in reply) return { answered, next, fault: reply.fault };
      listener.settle(slot, reply);
      if (reply.outcome === "error") return { answered, next: next + 1 };
      answered.push(slot);
    }
    await channel.finish();
    // Answers that slipped leave one over. Other words, such as a farewell, have shifted nothing.
    return { answered, next, surplus: product.canSlip && channel.surplusHolds(isAnswer) };
  } finally {
    await channel.kill();
  }
}

/** Scans doubtful answers again, each half in a process of its own, until the text at fault stands alone. */
async function recheck(product: Supervised, doubtful: readonly ScanSlot[], listener: Listener): Promise<void> {
  const half = Math.ceil(doubtful.length / 2);
  await supervise(product, doubtful.slice(0, half), listener);
  await supervise(product, doubtful.slice(half), listener);
}

/** Settles every slot, restarting the product as needed. A text is blamed only for what it does to a new process. */
export async function supervise(product: Supervised, slots: readonly ScanSlot[], listener: Listener): Promise<void> {
  let onTrial: Shift | undefined;
  for (let from = 0; from < slots.length && !product.launcher.stopped; ) {
    const slot = slots[from];
    if (!slot || isSkipped(slot)) {
      from++;
      continue;
    }
    const shift = await serve(product, slots, from, listener);
    const { answered, next, fault, surplus } = shift;
    if (product.launcher.stopped) return;
    if (onTrial?.fault !== undefined && answered.length > 0) {
      listener.strayFault(onTrial.fault);
      if (product.canSlip) await recheck(product, onTrial.answered, listener);
    }
    [from, onTrial] = [next, undefined];
    const culprit = answered.length === 1 && surplus ? answered[0] : undefined;
    if (culprit) listener.settle(culprit, failed(SURPLUS));
    else if (surplus) await recheck(product, answered, listener);
    else if (fault !== undefined && answered.length > 0) onTrial = shift;
    else if (fault !== undefined) {
      listener.settle(slot, failed(fault));
      from++;
    }
  }
}
