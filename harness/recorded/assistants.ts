import type { RecordedConfig } from "../config/assistants.ts";
import type { Account } from "../corpus/account.ts";
import { idOf } from "../corpus/row.ts";
import { identityOf, type TrialRecord, trialKeys, withinReplyLimit } from "../evidence/trials.ts";
import { groupBy } from "../support/group.ts";
import { toId } from "../support/id.ts";
import { LIMITS } from "../support/limits.ts";
import type { Mask } from "../transport/mask.ts";
import { redact } from "../transport/secrets.ts";
import type { Prompts } from "./prompts.ts";
import type { RecordedRun, Result } from "./run.ts";

const LONGEST_CAUSE = 500;

export interface Privacy {
  readonly mask: Mask;
  /** Taken out of errors, where services echo them. A reply is left alone, since a password may be a common word. */
  readonly keys: readonly string[];
}

export interface RecordedAssistant {
  readonly config: RecordedConfig;
  readonly trials: readonly TrialRecord[];
}

/** garak writes its time with no zone. Taking it as UTC keeps the day that the report shows, on every machine. */
function startTime(started: string | undefined): string | null {
  const [, day, time = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+)(Z|[+-]\d\d:?\d\d)?)?$/.exec(started ?? "") ?? [];
  const date = new Date(`${day}T${time}${zone}`);
  return day === undefined || Number.isNaN(date.getTime()) ? null : date.toISOString();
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
  { status, reply, cause, model, cut }: Result,
  { mask, keys }: Privacy,
): Result & Pick<TrialRecord, "masked"> {
  const masked = reply === undefined ? undefined : mask(reply);
  const kept = masked === undefined ? undefined : withinReplyLimit(masked);
  return {
    status,
    reply: kept,
    cause: cause && mask(redact(withoutCredentials(cause), keys)).slice(0, LONGEST_CAUSE),
    model: model && mask(model),
    cut: cut || kept !== masked || undefined,
    masked: masked !== reply || undefined,
  };
}

/** One assistant for each model of the run. The repeats of a prompt are its further trials. */
export function recordedAssistants(
  run: RecordedRun,
  prompts: Prompts,
  privacy: Privacy,
  account: Account,
): RecordedAssistant[] {
  const [at, ids, models] = [startTime(run.started), new Set<string>(), new Set<string>()];
  const byModel = groupBy(prompts.exchanges, ({ exchange }) => JSON.stringify([exchange.model, exchange.label]));
  return [...byModel.values()].map((exchanges) => {
    const [model = "", label] = [exchanges[0]?.exchange.model, exchanges[0]?.exchange.label].map(
      (name) => name && privacy.mask(withoutCredentials(name)),
    );
    const id = freeId(label ?? model, ids);
    // Evidence is keyed by model and version, and two set-ups of one model must not share it.
    const version = models.has(model) ? id : undefined;
    models.add(model);
    const config = { id, type: "recorded", model, label, version, recordedBy: run.tool, offline: true } as const;
    const keyOf = trialKeys(identityOf(config), prompts.systemPrompt);
    const trials = [...groupBy(exchanges, ({ row }) => row)].flatMap(([row, repeats]) => {
      const results = repeats.flatMap(({ exchange }) => exchange.results);
      if (results.length > LIMITS.trials) {
        account.remarks.add(`with replies past the limit of ${LIMITS.trials} trials, which are left out`, row.at);
      }
      const [key, sample] = [keyOf(row), idOf(row)];
      return results.slice(0, LIMITS.trials).map((result, index): TrialRecord => {
        return { formatVersion: 1, key, trial: index + 1, sample, at, ...stored(result, privacy) };
      });
    });
    return { config, trials };
  });
}
