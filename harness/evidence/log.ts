import type { z } from "zod";
import { digest } from "../support/digest.ts";
import { MarginbenchError, type Place } from "../support/errors.ts";
import { displayPath } from "../support/files.ts";
import { Journal, readJournal } from "../support/journal.ts";
import { type EvidenceFile, type EvidenceKind, evidenceFile, listEvidence, type Shard } from "./files.ts";

/** An assistant or a product, as far as the right to its evidence goes. */
export interface Owner {
  readonly id: string;
  readonly formerId?: string | null | undefined;
  /** A digest of what is measured and where, never of a key. Undefined when the config cannot tell it from another. */
  readonly deployment: string | undefined;
}

/** Records of the first release have no `deployment`. */
interface Stamped {
  readonly deployment?: string | undefined;
}

export interface LogSetting<T> {
  readonly folder: string;
  readonly kind: EvidenceKind;
  readonly schema: z.ZodType<T>;
  readonly owner: Owner;
  /** Everyone on its side of the config. */
  readonly peers: readonly Owner[];
  /** The owner's line in the config. */
  readonly at?: Place | undefined;
  readonly shard?: Shard | undefined;
}

/**
 * What to do with a record that is wanted, and names no deployment: `ask` stops the run, for an owner with no results
 * of its own; `take` is for one whose published results already rest on such records of departed ids.
 */
export type InDoubt = "ask" | "take" | "leave";

/** One owner's append-only records of one kind, and the one rule by which records pass from one id to another. */
export class EvidenceLog<T extends Stamped> {
  readonly #setting: LogSetting<T>;
  readonly #journal: Journal<T>;

  constructor(setting: LogSetting<T>) {
    this.#setting = setting;
    this.#journal = new Journal(evidenceFile(setting.folder, setting.kind, setting.owner.id, setting.shard));
  }

  /** Its own files, shards included, less what another id has a better right to. */
  *read(): Generator<T> {
    const { owner, peers } = this.#setting;
    const others = peers.filter(({ id }) => id !== owner.id);
    let claimed: Set<string> | undefined;
    for (const { record } of this.#records(true)) {
      if (record.deployment === undefined && owner.deployment !== undefined) {
        claimed ??= this.#claimedByOthers();
        if (claimed.size > 0 && claimed.has(digest(record))) continue;
      }
      if (!others.some((peer) => this.#passesTo(peer, owner.id, record))) yield record;
    }
  }

  /** The wanted records under other ids that are its own by right. Append them, and `read` has them for good. */
  *inherited(wants: (record: T, holder: string) => boolean, inDoubt: InDoubt): Generator<T> {
    const { owner, peers, at } = this.#setting;
    if (owner.formerId === null) return;
    for (const { record, holder, file } of this.#records(false)) {
      if (!wants(record, holder)) continue;
      if (this.#passesTo(owner, holder, record)) yield record;
      else if (record.deployment !== undefined || owner.formerId !== undefined) continue;
      else if (peers.some(({ formerId }) => formerId === holder)) continue;
      else if (inDoubt === "take" && !peers.some(({ id }) => id === holder)) yield record;
      else if (inDoubt === "ask") {
        const cause = `${displayPath(file)} has results that would fit "${owner.id}", and does not say which deployment gave them.`;
        const remedy = `If "${holder}" was renamed to "${owner.id}", add "formerId: ${holder}". To measure it anew, add "formerId: null".`;
        throw new MarginbenchError(cause, { at, remedy });
      }
    }
  }

  append(record: T): void {
    this.#journal.append({ ...record, deployment: this.#setting.owner.deployment });
  }

  close(): void {
    this.#journal.close();
  }

  /** An id keeps what it recorded as the deployment that it still is. The rest follows `formerId`, or the deployment. */
  #passesTo(heir: Owner, holder: string, { deployment }: Stamped): boolean {
    if (deployment === undefined) return heir.formerId === holder;
    const isKept = this.#setting.peers.some((peer) => peer.id === holder && peer.deployment === deployment);
    return !isKept && (heir.formerId === holder || (heir.formerId !== null && heir.deployment === deployment));
  }

  /** A copy that an heir stamped says which deployment gave an unstamped record, even once `formerId` is removed. */
  #claimedByOthers(): Set<string> {
    const { schema, owner } = this.#setting;
    const claimed = new Set<string>();
    for (const { file } of this.#files(false)) {
      for (const { deployment, ...copy } of readJournal(file, schema)) {
        // An heir's file opens with its copies.
        if (deployment === undefined) break;
        if (deployment !== owner.deployment) claimed.add(digest(copy));
      }
    }
    return claimed;
  }

  #files(own: boolean): EvidenceFile[] {
    const { folder, kind, owner } = this.#setting;
    // An id may itself end as a shard's file does.
    const main = evidenceFile(folder, kind, owner.id);
    return listEvidence(folder, kind).filter((each) => (each.owner === owner.id || each.file === main) === own);
  }

  *#records(own: boolean): Generator<{ record: T; holder: string; file: string }> {
    for (const { file, owner: holder } of this.#files(own)) {
      for (const record of readJournal(file, this.#setting.schema)) yield { record, holder, file };
    }
  }
}
