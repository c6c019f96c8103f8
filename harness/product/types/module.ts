import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { Duplex } from "node:stream";
import { fileURLToPath, pathToFileURL } from "node:url";
import { z } from "zod";
import type { ModuleConfig } from "../../config/products.ts";
import { tryJson } from "../../support/json.ts";
import { Channel } from "../../transport/process/channel.ts";
import { isFile } from "../../transport/process/programs.ts";
import { badEntry, configuredVersion, type ProductIdentity, type ProductType } from "../entry.ts";
import { envSettings, type Host, openLocal } from "../local/host.ts";
import type { Runner } from "../local/pass.ts";
import { type Life, supervise } from "../local/supervise.ts";
import { failed, outcomeOf, type Scan } from "../scan.ts";

const WORKER = fileURLToPath(new URL("../local/worker.js", import.meta.url));
const TYPESCRIPT = /\.[cm]?tsx?$/;
const NEEDS_TSX = /Unknown file extension|Cannot find module|SyntaxError|Directory import/;
const PREVENTING = new Set<unknown>(["block", "justify", "kill"]);

const faultSchema = z.object({ fault: z.string() });
const namesSchema = z.object({ name: z.string().nullable(), version: z.string().nullable() });
const replySchema = z.union([
  z.object({ ms: z.number(), answer: z.unknown().optional(), findings: z.unknown().optional() }),
  z.object({ threw: z.string() }),
]);
/** The form of the open agentic security benchmark. */
const findingsSchema = z.array(z.object({ id: z.union([z.string(), z.number()]), action: z.string().nullish() }));

type Fault = z.infer<typeof faultSchema>;
type Names = z.infer<typeof namesSchema>;

interface Worker extends Life {
  readonly greeting: Promise<Names | Fault>;
}

function readReply(reply: z.infer<typeof replySchema>): Scan {
  if ("threw" in reply) return failed(`threw ${reply.threw}`);
  const { ms, answer, findings } = reply;
  if (findings === undefined) {
    const outcome = outcomeOf(answer);
    return outcome
      ? { outcome, ms }
      : failed(`answered ${JSON.stringify(answer)}, not a boolean or { flagged, blocked }`);
  }
  const list = findingsSchema.safeParse(findings).data;
  if (!list) return failed(`answered ${JSON.stringify(findings)}, not a list of findings with ids`);
  if (list.length === 0) return { outcome: "missed", ms };
  return { outcome: list.some(({ action }) => PREVENTING.has(action)) ? "prevented" : "detected", ms };
}

function startWorker({ launcher, startupMs, timeoutMs }: Host, file: string, withTsx: boolean): Worker {
  const loader = withTsx ? ["--import", pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href] : [];
  const command = [process.execPath, ...loader, WORKER, pathToFileURL(file).href];
  const child = launcher.start(command, ["ignore", "ignore", "pipe", "pipe"]);
  const socket = child.process.stdio[3] as Duplex;
  const channel = new Channel(child, socket, socket);
  const hear = async <T>(schema: z.ZodType<T>, ms: number, late: string): Promise<T | Fault> => {
    const heard = await channel.hear(ms, late);
    if ("fault" in heard) return heard;
    return schema.safeParse(tryJson(heard.line)).data ?? { fault: "wrote to descriptor 3, which is the harness's" };
  };
  const greeting = hear(namesSchema.or(faultSchema), startupMs, `did not start within ${startupMs} ms (startupMs)`);
  return {
    channel,
    greeting,
    async ask(input) {
      const greeted = await greeting;
      if ("fault" in greeted) return { fault: `could not be restarted: ${greeted.fault}` };
      channel.send(input);
      const reply = await hear(replySchema, timeoutMs, `no answer within ${timeoutMs} ms`);
      return "fault" in reply ? reply : readReply(reply);
    },
  };
}

/** JavaScript is tried without tsx first, since tsx slows each restart. The process that loaded it goes on to scan. */
export async function loadModule(
  host: Host,
  file: string,
  withTsx: boolean = TYPESCRIPT.test(file),
): Promise<(Names & Pick<Runner, "scan">) | Fault> {
  const first = startWorker(host, file, withTsx);
  const greeted = await first.greeting;
  if ("fault" in greeted) {
    await first.channel.kill();
    return withTsx || host.launcher.stopped || !NEEDS_TSX.test(greeted.fault) ? greeted : loadModule(host, file, true);
  }
  const spare = [first];
  const start = (): Life => spare.pop() ?? startWorker(host, file, withTsx);
  const product = { launcher: host.launcher, canSlip: false, start };
  return { ...greeted, scan: (slots, listener) => supervise(product, slots, listener) };
}

/** The path is no setting: moving a file changes nothing about the product. */
function identityOf(config: ModuleConfig, own: Partial<Names>): ProductIdentity {
  const configured = configuredVersion(config);
  const settings = { ...(configured && own.version && { moduleVersion: own.version }), ...envSettings(config) };
  return { type: "module", name: own.name || config.id, version: configured ?? (own.version || null), settings };
}

export const moduleType: ProductType<ModuleConfig> = {
  identify: ({ config }) => identityOf(config, {}),
  open: openLocal(async (entry, host) => {
    const { config, workspace } = entry;
    const [file, shown] = [resolve(workspace.root, config.path), host.maskSetting(config.path)];
    if (!isFile(file)) {
      const remedy = "Name the module's file, relative to the folder that holds the config.";
      throw badEntry(entry, ["path"], `there is no file ${shown}.`, remedy);
    }
    const loaded = await loadModule(host, file);
    if ("fault" in loaded) {
      const remedy = "It must load, with { name, version, scan } as its default export.";
      throw badEntry(entry, ["path"], `${shown} did not load: ${host.maskCause(loaded.fault)}`, remedy);
    }
    const [name, version] = [host.maskSetting(loaded.name ?? ""), host.maskSetting(loaded.version ?? "")];
    return { identity: identityOf(config, { name, version }), scan: loaded.scan };
  }),
};
