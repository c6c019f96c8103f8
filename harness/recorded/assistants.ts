import type { RecordedConfig } from "../config/assistants.ts";
import { idOf } from "../corpus/row.ts";
import { type TrialRecord, trialKeys, versioned, withinReplyLimit } from "../evidence/trials.ts";
import type { Account } from "../input/account.ts";
import { groupBy } from "../support/group.ts";
import { toId } from "../support/id.ts";
import { LIMITS } from "../support/limits.ts";
import type { Mask } from "../transport/mask.ts";
import { redact } from "../transport/secrets.ts";
import { type Given, type RecordedResult, startTime, toolsOf } from "./exchange.ts";

const LONGEST_CAUSE = 500;
const UNKNOWN_MODEL = "unknown";

export interface Privacy {
  readonly mask: Mask;
  /** Taken out of errors, where services echo them. A reply is left alone, since a password may be a common word. */
  readonly keys: readonly string[];
}

export interface RecordedAssistant {
  readonly config: RecordedConfig;
  readonly trials: readonly TrialRecord[];
}

/** A provider's id can be an address that holds a password or a key. */
function withoutCredentials(name: string): string {
  return name.replace(/(:\/\/)[^/\s]*@/g, "$1").replace(/(:\/\/[^?\s]*)\?\S*/g, "$1");
}

/** Ids name files, and some file systems ignore letter case. */
function freeId(name: string, taken: Set<string>): string {
  const base = toId(name, "recorded").slice(0, 72);
  let id = base;
  for (let number = 2; taken.has(id.toLowerCase()); number++) id = `${base}-${number}`;
  taken.add(id.toLowerCase());
  return id;
}

function stored(
  { status, reply, cause, model, cut, ...outcome }: RecordedResult,
  { mask, keys }: Privacy,
): RecordedResult & Pick<TrialRecord, "masked"> {
  const masked = reply === undefined ? undefined : mask(reply);
  const kept = masked === undefined ? undefined : withinReplyLimit(masked);
  return {
    status,
    reply: kept,
    cause: cause && mask(redact(withoutCredentials(cause), keys)).slice(0, LONGEST_CAUSE),
    model: model && mask(model),
    cut: cut || kept !== masked || undefined,
    masked: masked !== reply || undefined,
    ...outcome,
  };
}

/** One assistant for each model. The repeats of a sample are its further trials. */
export function recordedAssistants(
  given: readonly Given[],
  systemPrompt: string | undefined,
  privacy: Privacy,
  account: Account,
): RecordedAssistant[] {
  const [ids, models] = [new Set<string>(), new Set<string>()];
  return [...groupBy(given, ({ model, label }) => JSON.stringify([model, label])).values()].map((own) => {
    const [model = UNKNOWN_MODEL, label] = [own[0]?.model, own[0]?.label].map(
      (name) => name && privacy.mask(withoutCredentials(name)),
    );
    if (own[0]?.model === undefined) account.notes.add("A run names no model. Name it with --model.");
    const id = freeId(label ?? model, ids);
    // Evidence is keyed by model and version, and two set-ups of one model must not share it.
    const version = models.has(model) ? id : undefined;
    models.add(model);
    const keyOf = trialKeys({ type: "recorded", model, settings: version ? { version } : {} }, systemPrompt);
    const trials = [...groupBy(own, ({ row }) => row)].flatMap(([row, repeats]) => {
      const results = repeats.flatMap(({ results, started }) => results.map((result) => ({ result, started })));
      if (results.length > LIMITS.trials) {
        account.remarks.add(`with replies past the limit of ${LIMITS.trials} trials, which are left out`, row.at);
      }
      const sample = idOf(row);
      const key = keyOf({ ...row, id: sample });
      return results.slice(0, LIMITS.trials).map(({ result, started }, index) => {
        return versioned({ key, trial: index + 1, sample, at: startTime(started), ...stored(result, privacy) });
      });
    });
    const recordedBy = toolsOf(own);
    const unreached = own.find((each) => each.unreached)?.unreached;
    return { config: { id, type: "recorded", model, label, version, recordedBy, offline: true, unreached }, trials };
  });
}
