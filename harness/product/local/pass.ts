// One pass of a local product over its jobs.
import { counted } from "../../support/rate.ts";
import type { Scanner, ScanOrder } from "../entry.ts";
import type { Job } from "../jobs.ts";
import { failed, type Scan } from "../scan.ts";

/** A product that fails this often before its first answer is probably set up wrong, and the user should hear now. */
const BAD_START = 3;
/** A throw or an exit may be chance. A hang costs too much to repeat, and nonsense is an answer. */
const MAY_BE_CHANCE = /^(threw|exited|was ended|could not be)/;
/** When more texts than this all fail a second time, chance is not the cause. */
const FEW = 20;

/** One job on its way through a local product. */
export interface ScanSlot {
  readonly job: Job;
  /** For a rescan, the first scan. A text that failed is not sent again. */
  readonly repeats?: Pick<ScanSlot, "result">;
  result?: Scan;
}

export interface Listener {
  /** May be called again for a slot whose first answer proved doubtful. The cause is not yet masked. */
  settle(slot: ScanSlot, scan: Scan): void;
  /** A process failed in a way that no one text brings about. */
  strayFault(cause: string): void;
}

export interface Runner extends Pick<Scanner, "identity" | "doubt"> {
  /** How many lists it works through at once, unless the config says. */
  readonly lanes?: number;
  scan(slots: readonly ScanSlot[], listener: Listener): Promise<void>;
}

interface PassSetting {
  readonly lanes: number;
  readonly retries: number;
  mask(cause: string): string;
  warn(what: string, cause: string): void;
}

export function isSkipped({ repeats }: ScanSlot): boolean {
  return repeats?.result?.outcome === "error";
}

/** Dealt in turn, so that which process scans a text never depends on timing. */
function deal(slots: readonly ScanSlot[], lanes: number): ScanSlot[][] {
  const hands = Array.from({ length: Math.min(lanes, slots.length) }, (): ScanSlot[] => []);
  for (const [at, slot] of slots.entries()) hands[at % lanes]?.push(slot);
  return hands;
}

/** Scans every job and then the repeats, in the same process, so that a product which remembers shows itself. */
export async function scanPass(
  runner: Runner,
  order: ScanOrder,
  { lanes, retries, mask, warn }: PassSetting,
): Promise<undefined> {
  const first = new Map<string, ScanSlot>(order.jobs.map((job) => [job.key, { job }]));
  const again = order.rescans().map((job): ScanSlot => ({ job, repeats: first.get(job.key) ?? {} }));
  const strays: string[] = [];
  let [settled, errors] = [0, 0];
  const listener: Listener = {
    settle(slot, scan) {
      const isNew = !slot.result && !slot.repeats;
      if (!slot.repeats && slot.result?.cause && !scan.cause) strays.push(slot.result.cause);
      slot.result = scan;
      order.settle(slot.job, scan.cause === undefined ? scan : failed(mask(scan.cause)), slot.repeats !== undefined);
      if (slot.repeats && !isSkipped(slot) && scan.cause) strays.push(scan.cause);
      if (isNew) settled++;
      if (isNew && scan.cause && ++errors === BAD_START && settled === BAD_START) {
        warn(`has failed each of its first ${BAD_START} scans`, scan.cause);
      }
    },
    strayFault: (cause) => void strays.push(cause),
  };
  const scanAll = (slots: readonly ScanSlot[]): Promise<unknown> =>
    Promise.all(deal(slots, lanes).map((hand) => runner.scan(hand, listener)));
  const unlucky = (): ScanSlot[] => [...first.values()].filter(({ result }) => MAY_BE_CHANCE.test(result?.cause ?? ""));
  await scanAll([...first.values(), ...again]);
  for (let round = 0, futile = 0; round < retries; round++) {
    const slots = unlucky();
    if (slots.length === 0 || futile > (slots.length > FEW ? 0 : 1)) break;
    await scanAll([...slots, ...again.filter(({ result }) => !result)]);
    futile = unlucky().length < slots.length ? 0 : futile + 1;
  }
  if (strays[0]) warn(`failed ${counted(strays.length, "time")} on text that it answered at another try`, strays[0]);
}
