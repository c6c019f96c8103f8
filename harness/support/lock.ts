import { randomUUID } from "node:crypto";
import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { codeOf, MarginbenchError } from "./errors.ts";
import { displayPath, fileError, listFolder } from "./files.ts";
import { tryJson } from "./json.ts";

const LOCK_NAME = /^\.marginbench-[\w-]+\.lock$/;
const HEARTBEAT_MS = 10_000;
const STALE_MS = 60_000;

const holderSchema = z.object({
  pid: z.int().positive(),
  started: z.string().optional(),
  host: z.string(),
  /** Tells a lock from a copy of it in a copy of the workspace. */
  folderInode: z.number(),
  share: z.object({ index: z.int(), count: z.int() }).optional(),
});

type Holder = z.infer<typeof holderSchema>;

/** On Linux, when a process started, which tells it from a later one with the same id. A zombie counts as gone. */
function startOf(pid: number): string | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
    return fields[0] === "Z" ? undefined : fields[19];
  } catch {
    return undefined;
  }
}

/** Asking after the process frees a dead run's lock at once. Only another machine's has to grow stale. */
function isAlive(holder: Holder, file: string, own: Holder): boolean {
  if (holder.folderInode !== own.folderInode) return false;
  if (holder.host !== own.host)
    return Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < STALE_MS;
  if (holder.started !== undefined) return startOf(holder.pid) === holder.started;
  try {
    return process.kill(holder.pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

function readHolder(file: string): Holder | undefined {
  try {
    return holderSchema.safeParse(tryJson(readFileSync(file, "utf8"))).data;
  } catch {
    return undefined;
  }
}

/** Different shares of one division write different files, so they may run side by side. */
function findRival(folder: string, ownFile: string, own: Holder): { file: string; holder: Holder } | undefined {
  for (const name of listFolder(folder).filter((entry) => LOCK_NAME.test(entry))) {
    const file = join(folder, name);
    const holder = file === ownFile ? undefined : readHolder(file);
    if (!holder) continue;
    const disjoint = own.share && holder.share?.count === own.share.count && holder.share.index !== own.share.index;
    if (!isAlive(holder, file, own)) rmSync(file, { force: true });
    else if (!disjoint) return { file, holder };
  }
  return undefined;
}

/** Each run writes a lock file of its own and then looks for others, so two can never both go ahead. */
async function acquire(folder: string, file: string, own: Holder): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      writeFileSync(file, JSON.stringify(own));
    } catch (error) {
      throw fileError(error, file, "write");
    }
    const rival = findRival(folder, file, own);
    if (!rival) return;
    if (tries === 3) {
      throw new MarginbenchError(
        `another run (process ${rival.holder.pid} on ${rival.holder.host}) is using this workspace.`,
        {
          at: { file: displayPath(rival.file) },
          remedy: "Wait for it to finish, or stop it. Its lock ends when it does.",
        },
      );
    }
    // Two that start together see each other; both step back, and one comes back first.
    rmSync(file);
    await sleep(Math.random() * 100);
  }
}

export async function withLock<T>(folder: string, share: Holder["share"], work: () => Promise<T>): Promise<T> {
  const file = join(folder, `.marginbench-${randomUUID()}.lock`);
  const own = {
    pid: process.pid,
    started: startOf(process.pid),
    host: hostname(),
    folderInode: statSync(folder).ino,
    share,
  };
  const heartbeat = setInterval(() => {
    try {
      utimesSync(file, new Date(), new Date());
    } catch {
      // Someone removed the lock. That is no reason to lose the calls in flight.
    }
  }, HEARTBEAT_MS).unref();
  try {
    await acquire(folder, file, own);
    return await work();
  } finally {
    clearInterval(heartbeat);
    rmSync(file, { force: true });
  }
}

/** As Promise.all, but a fault waits for the rest, so that the lock is never freed while one of them still writes. */
export async function allEnded<T>(running: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(running);
  return Promise.all(running);
}
