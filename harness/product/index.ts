import type { DetectionAggregate, ProductInfo } from "../aggregates/detection.ts";
import { isHosted, type ProductConfig } from "../config/products.ts";
import type { Estimate, Measurement, Run, Scope, Side } from "../study/side.ts";
import type { Study } from "../study/study.ts";
import { EXIT, MarginbenchError } from "../support/errors.ts";
import { aggregateOf } from "./aggregate.ts";
import type { ProductIdentity } from "./entry.ts";
import { looksOf } from "./looks.ts";
import { measure, rescansOf } from "./measure.ts";
import { ScanLog } from "./scan-log.ts";
import { typeOf } from "./types/index.ts";

const reachOf = (config: ProductConfig): Estimate["reach"] => (isHosted(config) ? "live" : "local");

/** A product that is scanned anew is scanned whole, by the run that joins the shards. */
function productsIn({ products }: Study, { shard }: Scope): ProductConfig[] {
  return products.filter((config) => !shard || isHosted(config));
}

function describe({ id, label, note }: ProductConfig, identity: ProductIdentity): ProductInfo {
  return { id, label: label ?? id, ...identity, note: note ?? null };
}

function estimate(study: Study, config: ProductConfig, scope: Scope): Estimate {
  const subject = { role: "product", id: config.id, reach: reachOf(config), calls: 0, notCalled: 0 } as const;
  if (!isHosted(config)) return subject;
  const identity = typeOf(config).identify({ workspace: study.workspace, config }, {});
  const log = new ScanLog(study, describe(config, identity), scope);
  log.inherit();
  return { ...subject, calls: log.missing().length + rescansOf({ log, kept: true }).length };
}

async function prepare(
  study: Study,
  config: ProductConfig,
  scope: Scope,
  run: Run,
): Promise<Measurement<DetectionAggregate>> {
  const [type, entry, kept] = [typeOf(config), { workspace: study.workspace, config }, isHosted(config)];
  run.signal.throwIfAborted();
  let scanner = isHosted(config) ? undefined : await type.open(entry, run);
  try {
    const log = new ScanLog(study, describe(config, scanner?.identity ?? type.identify(entry, run.env)), scope);
    // It throws on damage, which the user should hear of before any call.
    looksOf(log);
    const inherited = kept ? log.inherit() : [];
    // A finished study can be scored again with no key.
    if (!scanner && log.missing().length + rescansOf({ log, kept }).length > 0) scanner = await type.open(entry, run);
    const close = async (): Promise<void> => {
      log.close();
      await scanner?.close();
    };
    const prepared = { log, kept, inherited, scanner };
    return {
      close,
      measure: async () => [{ ...(await measure(prepared, run).finally(close)), reach: reachOf(config) }],
    };
  } catch (error) {
    await scanner?.close();
    throw error;
  }
}

export const detectionSide: Side<DetectionAggregate> = {
  estimate: (study, scope) => productsIn(study, scope).map((config) => estimate(study, config, scope)),

  async prepare(study, scope, run) {
    const settled = await Promise.allSettled(
      productsIn(study, scope).map((config) => prepare(study, config, scope, run)),
    );
    const ready = settled.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
    const close = async (): Promise<void> => void (await Promise.all(ready.map((each) => each.close())));
    const failure = settled.find((result) => result.status === "rejected");
    if (failure) {
      await close();
      if (!run.signal.aborted) throw failure.reason;
      throw new MarginbenchError("interrupted before any call was made.", { exitCode: EXIT.incomplete });
    }
    return {
      close,
      async measure() {
        const running = ready.map((each) => each.measure());
        // A fault in one product must not free the lock while another is still writing.
        await Promise.allSettled(running);
        return (await Promise.all(running)).flat();
      },
    };
  },

  recompute: (study, stored) => aggregateOf(new ScanLog(study, stored.product, { split: "test" })),
};
