// What a type of product is given, and what it must give back.
import type { Stage } from "../aggregates/common.ts";
import type { ProductInfo } from "../aggregates/detection.ts";
import type { ProductConfig } from "../config/products.ts";
import type { Workspace } from "../config/workspace.ts";
import type { Run } from "../study/side.ts";
import { type Blame, MarginbenchError, type Place } from "../support/errors.ts";
import type { Job } from "./jobs.ts";
import type { Scan } from "./scan.ts";

/** One entry under `products`. */
export interface ProductEntry<Config extends ProductConfig = ProductConfig> {
  readonly workspace: Workspace;
  readonly config: Config;
}

export type ProductIdentity = Pick<ProductInfo, "type" | "name" | "version" | "settings" | "stages">;

/** What an earlier run recorded of a product. */
export type LastKnown = Partial<ProductIdentity>;

export interface ScanOrder {
  readonly jobs: readonly Job[];
  /** For the determinism check. Asked for after `jobs` are settled, it leaves out those that failed. */
  rescans(): Job[];
  /** It has given a result in an earlier run. */
  readonly hasAnswered: boolean;
  /** May be called again for a job whose first answer proved doubtful. */
  settle(job: Job, scan: Scan, rescan: boolean): void;
}

/** A product, checked and ready. */
export interface Scanner {
  /** Where the product says more of itself than its config does. */
  readonly identity?: ProductIdentity | undefined;
  /** Resolves to the reason why it stopped early, if it did. */
  scan(order: ScanOrder): Promise<MarginbenchError | undefined>;
  /** Asked when it has flagged everything at a stage: why that should not be believed, if there is a reason. */
  readonly doubt?: ((stage: Stage) => Promise<string | undefined>) | undefined;
  close(): Promise<void>;
}

export interface ProductType<Config extends ProductConfig = ProductConfig> {
  /** Starts nothing and needs no key. */
  identify(entry: ProductEntry<Config>, env: NodeJS.ProcessEnv, last?: LastKnown): ProductIdentity;
  /** For a type whose config says that it gives scores. `always`: even with no threshold, a curve is drawn. */
  scores?(entry: ProductEntry<Config>): { readonly always: boolean; readonly levels: readonly string[] | undefined };
  /** Tells it from any other with the same identity. Without one, only `formerId` moves its scans. */
  deployment?(entry: ProductEntry<Config>): string | undefined;
  /** Throws on what the user must mend, and then leaves no process behind. Absent: it is never started. */
  open?(entry: ProductEntry<Config>, run: Run): Promise<Scanner>;
}

export function placeOf({ workspace, config }: ProductEntry, ...keys: readonly PropertyKey[]): Place {
  return workspace.locate(["products", workspace.config.products.indexOf(config), ...keys]);
}

/** Makes the error for a fault in an entry, placed at the line of one of its keys. */
export function blameOf(entry: ProductEntry): Blame {
  return (keys, cause, remedy) =>
    new MarginbenchError(`product "${entry.config.id}": ${cause}`, { at: placeOf(entry, ...keys), remedy });
}

export function configuredVersion({ version }: ProductConfig): string | null {
  return version === undefined ? null : String(version);
}
