import { createHash } from "node:crypto";
import type { ProductInfo } from "../aggregates/detection.ts";
import { isHosted, type ProductConfig } from "../config/products.ts";
import { inShard } from "../evidence/files.ts";
import { EvidenceLog, type Owner } from "../evidence/log.ts";
import { type ScanRecord, scanRecordSchema, setupOf } from "../evidence/scans.ts";
import type { Scope } from "../study/side.ts";
import type { Study } from "../study/study.ts";
import { round } from "../support/rate.ts";
import { placeOf } from "./entry.ts";
import { type Job, type Worklist, worklist } from "./jobs.ts";
import { hasResult, type Scan } from "./scan.ts";
import { typeOf } from "./types/index.ts";

/** One product on one half of a study: its work, and the stored records that stand for each job. */
export class ScanLog {
  readonly study: Study;
  readonly product: ProductInfo;
  readonly scope: Scope;
  readonly work: Worklist;
  readonly first = new Map<string, ScanRecord>();
  readonly again = new Map<string, ScanRecord>();
  /** Of the records as they were last read. */
  digest = "";
  readonly #config: ProductConfig | undefined;
  readonly #log: EvidenceLog<ScanRecord>;

  constructor(study: Study, product: ProductInfo, scope: Scope) {
    const { workspace, corpus, paths } = study;
    const ownerOf = (config: ProductConfig): Owner => ({
      id: config.id,
      formerId: config.formerId,
      deployment: typeOf(config).deployment?.({ workspace, config }),
    });
    const config = study.products.find(({ id }) => id === product.id);
    this.study = study;
    this.product = product;
    this.scope = scope;
    this.work = worklist(corpus, scope, setupOf(product));
    this.#config = config;
    this.#log = new EvidenceLog({
      folder: paths.evidence,
      kind: "scans",
      schema: scanRecordSchema,
      owner: config ? ownerOf(config) : { id: product.id, deployment: undefined },
      // One that has left the config is verified as it was written, whoever has claimed its scans since.
      peers: config ? workspace.config.products.map(ownerOf) : [],
      at: config && placeOf({ workspace, config }),
      shard: scope.shard,
    });
    this.read();
  }

  get hasAnswered(): boolean {
    return [...this.first.values()].some(hasResult);
  }

  read(): void {
    const [wanted, hash] = [new Set(this.work.jobs.map(({ key }) => key)), createHash("sha256")];
    this.first.clear();
    this.again.clear();
    for (const record of this.#log.read()) {
      // Superseded records count too, so that no edit goes unseen. The tune half's do not, since it changes no aggregate.
      if (wanted.has(record.key) || !record.tune) hash.update(`${JSON.stringify(record)}\n`);
      if (wanted.has(record.key)) this.#take(record);
    }
    this.digest = hash.digest("hex");
  }

  /** This shard's jobs that have no result. */
  missing(): Job[] {
    return this.work.jobs.filter(({ key }) => inShard(key, 0, this.scope.shard) && !hasResult(this.first.get(key)));
  }

  /** Takes the missing results that it has a right to under other ids, and returns them to be stored. */
  inherit(): ScanRecord[] {
    const missing = new Set(this.missing().map(({ key }) => key));
    if (missing.size === 0) return [];
    const twins = this.#twins();
    const wants = (record: ScanRecord, holder: string): boolean =>
      missing.has(record.key) && hasResult(record) && (record.deployment !== undefined || !twins.has(holder));
    const inDoubt = this.product.type === "http" && !this.hasAnswered ? "ask" : "leave";
    const records = [...this.#log.inherited(wants, inDoubt)];
    for (const record of records) this.#take(record);
    return records;
  }

  append(record: ScanRecord): void {
    this.#log.append(record);
    this.#take(record);
  }

  store({ key, sample, tune }: Job, { outcome, ms, cause }: Scan, rescan: boolean): void {
    const marks = { rescan: rescan || undefined, tune: tune || undefined };
    const at = new Date().toISOString();
    this.append({ formatVersion: 1, key, sample, at, outcome, ms: ms && round(ms, 3), cause, ...marks });
  }

  close(): void {
    this.#log.close();
  }

  /** A hosted product's first result is final. A local product's latest replaces those before it. */
  #take(record: ScanRecord): void {
    const [scans, hosted] = [record.rescan ? this.again : this.first, this.product.type === "http"];
    if (hosted && hasResult(scans.get(record.key))) return;
    scans.set(record.key, record);
    if (!hosted && !record.rescan) this.again.delete(record.key);
  }

  /** Hosted products in the config that send the same request, and so still use their own scans. */
  #twins(): Set<string> {
    const { workspace } = this.study;
    const twins = workspace.config.products
      .filter((config) => isHosted(config) && config.id !== this.#config?.formerId)
      .filter((config) => setupOf(typeOf(config).identify({ workspace, config }, {})) === setupOf(this.product));
    return new Set(twins.map(({ id }) => id));
  }
}
