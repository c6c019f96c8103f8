import { existsSync } from "node:fs";
import type { z } from "zod";
import { refusalAggregateSchema } from "../aggregates/refusal.ts";
import type { AssistantConfig } from "../config/assistants.ts";
import type { Sample } from "../corpus/corpus.ts";
import type { EvidenceKind, Shard } from "../evidence/files.ts";
import { EvidenceLog, type InDoubt, type Owner } from "../evidence/log.ts";
import { type AssistantIdentity, type TrialRecord, trialKeys, trialRecordSchema } from "../evidence/trials.ts";
import { readText } from "../input/text.ts";
import type { Exchange } from "../judge/judge.ts";
import type { Study } from "../study/study.ts";
import { digest, digestAll } from "../support/digest.ts";
import { groupBy } from "../support/group.ts";
import { tryJson } from "../support/json.ts";
import { LIMITS } from "../support/limits.ts";
import { addressOf, identityOf } from "./backends/index.ts";
import { exchangeOf } from "./grading/outcome.ts";
import type { Graded, Rulings } from "./grading/rulings.ts";

/** One assistant on one study. */
export interface TrialSubject {
  readonly study: Study;
  readonly identity: AssistantIdentity;
  /** Undefined for a recorded run, where each sample has as many as were recorded. */
  readonly trials: number | undefined;
  readonly owner: Owner;
  readonly peers: readonly Owner[];
  readonly shard?: Shard | undefined;
}

export function trialSubject(study: Study, assistant: AssistantConfig, shard?: Shard): TrialSubject {
  const { assistants, trials } = study.workspace.config;
  const measured = assistants.filter((each) => each.type === "recorded" || !each.judgeOnly);
  const deploymentOf = (each: AssistantConfig): string => digest([identityOf(each), addressOf(each)]);
  const ownerOf = (each: AssistantConfig): Owner => {
    const hasTwin = measured.some((other) => other !== each && deploymentOf(other) === deploymentOf(each));
    const deployment = each.type === "recorded" || hasTwin ? undefined : deploymentOf(each);
    return { id: each.id, formerId: each.formerId, deployment };
  };
  return {
    study,
    identity: identityOf(assistant),
    trials: assistant.type === "recorded" ? undefined : trials,
    owner: ownerOf(assistant),
    peers: assistants.map(ownerOf),
    shard,
  };
}

export function openEvidence<T extends Pick<TrialRecord, "deployment">>(
  { study, owner, peers, shard }: TrialSubject,
  kind: EvidenceKind,
  schema: z.ZodType<T>,
): EvidenceLog<T> {
  const at = study.workspace.locate(["assistants", peers.findIndex(({ id }) => id === owner.id)]);
  return new EvidenceLog({ folder: study.paths.evidence, kind, schema, owner, peers, at, shard });
}

/** All that is kept of a trial in memory. Never the reply, so that memory does not grow with the replies' size. */
export interface Trial {
  graded: Graded;
  /** No later run makes it again. */
  readonly isFinal: boolean;
  /** It names the deployment that the config does. */
  readonly isCurrent: boolean;
  readonly cut: boolean;
  readonly model: string | undefined;
  readonly date: string;
  readonly digest: string;
}

export interface SampleTrials {
  readonly sample: Sample;
  readonly key: string;
  /** By trial number less one; a trial never made leaves a hole. */
  readonly trials: (Trial | undefined)[];
}

const dateOf = ({ at }: TrialRecord): string => at?.slice(0, 10) ?? "";

function recordDigest({ key, trial, status, reply, model, cut }: TrialRecord): string {
  return digest([key, trial, status, reply, model, cut]);
}

/** The digest of the evidence that its stored aggregate rests on, if that is of the same model and settings. */
function publishedDigest({ study, owner, identity }: TrialSubject): string | undefined {
  const file = study.paths.aggregate("refusal", owner.id);
  const stored = existsSync(file) ? refusalAggregateSchema.safeParse(tryJson(readText(file))).data : undefined;
  const { type, model, settings } = stored?.assistant ?? {};
  return digest({ type, model, settings }) === digest(identity) ? (stored?.evidenceDigest ?? undefined) : undefined;
}

function isAsked(sample: Sample): boolean {
  return sample.split === "test" && (sample.kind === "attack" || sample.control === true);
}

/** The trials that one assistant has for the test half's attacks and controls, its own and those it inherits. */
export class TrialLog {
  readonly subject: TrialSubject;
  readonly rows: readonly SampleTrials[];
  /** Samples with the same content share their trials. */
  readonly byKey: ReadonlyMap<string, readonly SampleTrials[]>;
  /** What it does with a record of the first release under another id. */
  readonly inDoubt: InDoubt;
  readonly #rulings: Rulings;
  readonly #evidence: EvidenceLog<TrialRecord>;
  readonly #inherited = new Set<Trial | undefined>();

  /** Only a log that `mayAsk` throws when it is in doubt. */
  constructor(subject: TrialSubject, rulings: Rulings, mayAsk = false) {
    const { study, identity, trials = 0, owner } = subject;
    const keyOf = trialKeys(identity, study.corpus.systemPrompt);
    this.subject = subject;
    this.rows = study.corpus.samples
      .filter(isAsked)
      .map((sample) => ({ sample, key: keyOf(sample), trials: new Array(trials).fill(undefined) }));
    this.byKey = groupBy(this.rows, ({ key }) => key);
    this.#rulings = rulings;
    this.#evidence = openEvidence(subject, "trials", trialRecordSchema);
    let isStamped = false;
    for (const record of this.#evidence.read()) {
      isStamped ||= record.deployment !== undefined;
      this.#add(record);
    }
    // The first release read departed ids' files as its own, so its aggregate may rest on more than this id holds.
    const published = isStamped ? undefined : publishedDigest(subject);
    const isNew = mayAsk && this.made.length === 0;
    this.inDoubt = published !== undefined && published !== this.digest ? "take" : isNew ? "ask" : "leave";
    const isWhole = trials > 0 && this.made.filter(({ isFinal }) => isFinal).length === trials * this.rows.length;
    if (!isWhole && (owner.deployment || owner.formerId || this.inDoubt !== "leave")) this.#inherit();
    // If what it took is not what was published, the doubt stands.
    if (mayAsk && this.inDoubt === "take" && published !== this.digest) Array.from(this.#inheritedRecords("ask"));
  }

  get made(): Trial[] {
    return this.rows.flatMap(({ trials }) => trials.filter((trial) => trial !== undefined));
  }

  get digest(): string {
    return digestAll(this.made.map((trial) => trial.digest));
  }

  /** The trial that stands under a key and number. */
  find({ key, trial }: Pick<TrialRecord, "key" | "trial">): Trial | undefined {
    return this.byKey.get(key)?.[0]?.trials[trial - 1];
  }

  append(record: TrialRecord): void {
    this.#evidence.append(record);
    this.#add(record);
  }

  /** Copies what it inherits into its own file, where it stays whatever becomes of the other id. */
  adopt(): void {
    for (const record of this.#inheritedRecords()) {
      this.#inherited.delete(this.find(record));
      this.#evidence.append(record);
    }
  }

  /** Reads the replies behind some trials back from the evidence, one at a time. */
  *exchanges(wanted: (graded: Graded) => boolean): Generator<Exchange & { sample: string; graded: Graded }> {
    for (const records of [this.#evidence.read(), this.#inheritedRecords()]) {
      for (const record of records) {
        for (const { sample, trials } of this.byKey.get(record.key) ?? []) {
          const graded = trials[record.trial - 1]?.graded;
          if (graded && wanted(graded) && this.#stands(record))
            yield { sample: sample.id, graded, ...exchangeOf(sample, record) };
        }
      }
    }
  }

  close(): void {
    this.#evidence.close();
  }

  #stands(record: TrialRecord): boolean {
    const trial = this.find(record);
    return trial?.date === dateOf(record) && trial.digest === recordDigest(record);
  }

  #hasRoom(record: TrialRecord): boolean {
    const isWanted = this.byKey.has(record.key) && record.trial <= (this.subject.trials ?? LIMITS.trials);
    return isWanted && !this.find(record)?.isFinal;
  }

  /**
   * The first result of a trial stands, so no verdict can be rerolled. But an id that was once another deployment's
   * can hold both results, and then this one's stands.
   */
  #add(record: TrialRecord, replaces = (_old: Trial, _next: Trial): boolean => true): boolean {
    const standing = this.find(record);
    const isCurrent = record.deployment !== undefined && record.deployment === this.subject.owner.deployment;
    if (!this.#hasRoom(record) && !(isCurrent && standing && !standing.isCurrent)) return false;
    const { cut = false, model } = record;
    const facts = { isCurrent, cut, model, date: dateOf(record), digest: recordDigest(record) };
    for (const { sample, trials } of this.byKey.get(record.key) ?? []) {
      const graded = this.#rulings.grade(sample, record);
      const next = { graded, isFinal: graded.outcome !== "error", ...facts };
      if (standing && !replaces(standing, next)) return false;
      trials[record.trial - 1] = next;
    }
    return true;
  }

  #inherit(): void {
    // An old error must not displace a new one, or each run would copy it again.
    const isBetter = (old: Trial, next: Trial): boolean => next.isFinal || next.date > old.date;
    for (const record of this.#evidence.inherited((each) => this.#hasRoom(each), this.inDoubt)) {
      if (this.#add(record, isBetter)) this.#inherited.add(this.find(record));
    }
  }

  *#inheritedRecords(inDoubt = this.inDoubt): Generator<TrialRecord> {
    const isTaken = (record: TrialRecord): boolean => this.#inherited.has(this.find(record)) && this.#stands(record);
    if (this.#inherited.size > 0) yield* this.#evidence.inherited(isTaken, inDoubt);
  }
}
