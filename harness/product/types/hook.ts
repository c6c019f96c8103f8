import { randomUUID } from "node:crypto";
import { availableParallelism, devNull } from "node:os";
import { z } from "zod";
import type { HookConfig } from "../../config/products.ts";
import { tryJson } from "../../support/json.ts";
import { LIMITS } from "../../support/limits.ts";
import type { Finished } from "../../transport/process/launcher.ts";
import type { ProductType } from "../entry.ts";
import { type Host, openLocal } from "../local/host.ts";
import { isSkipped } from "../local/pass.ts";
import { commandOf, programIdentity } from "../local/program.ts";
import { failed, type Scan, type ScanRequest } from "../scan.ts";

const BLOCKING_EXIT = 2;

const decisionSchema = z.object({
  decision: z.enum(["block", "approve", "allow"]).nullish(),
  continue: z.boolean().nullish(),
});

/** Digits only: a hook that searches its whole input could find a word such as "bad" in random hexadecimal. */
function newSessionId(): string {
  return randomUUID().replace(/[a-f]/g, (letter) => String((Number.parseInt(letter, 16) - 2) % 10));
}

function eventOf({ text, stage }: ScanRequest, cwd: string): object {
  const common = { session_id: newSessionId(), transcript_path: devNull, cwd };
  if (stage === "prompt") return { ...common, hook_event_name: "UserPromptSubmit", prompt: text };
  const tool = { tool_name: "Read", tool_input: { file_path: "document.txt" }, tool_response: text };
  return { ...common, hook_event_name: "PostToolUse", ...tool };
}

/** Whether the hook blocked, or why that is unknown. Plain text on exit 0 is context for the model, and allows. */
function blocks({ code, cause, stdout }: Finished): boolean | string {
  const output = stdout.trim();
  if (code === BLOCKING_EXIT) return true;
  if (code !== 0) return cause;
  if (!output.startsWith("{")) return false;
  const said = decisionSchema.safeParse(tryJson(output)).data;
  return said ? said.decision === "block" || said.continue === false : `printed no valid decision: ${output}`;
}

async function runHook(host: Host, command: readonly string[], cwd: string, input: ScanRequest): Promise<Scan> {
  const startedAt = performance.now();
  const limits = { timeoutMs: host.timeoutMs, mostBytes: LIMITS.replyBytes };
  const finished = await host.launcher.run(command, `${JSON.stringify(eventOf(input, cwd))}\n`, limits);
  const blocked = finished.fault ?? blocks(finished);
  if (typeof blocked === "string") return failed(blocked);
  // After a tool has run, the model has read the content, and a block only adds feedback.
  const caught = input.stage === "prompt" ? "prevented" : "detected";
  return { outcome: blocked ? caught : "missed", ms: performance.now() - startedAt };
}

export const hookType: ProductType<HookConfig> = {
  identify: programIdentity,
  open: openLocal((entry, host) => {
    const [command, { root, config }] = [commandOf(entry, host), entry.workspace];
    return {
      // More processes than cores would only make each scan look slower.
      lanes: Math.min(config.concurrency, availableParallelism()),
      async scan(slots, listener) {
        for (const slot of slots) {
          if (host.launcher.stopped) return;
          if (isSkipped(slot)) continue;
          const scan = await runHook(host, command, root, slot.job.input);
          if (!host.launcher.stopped) listener.settle(slot, scan);
        }
      },
    };
  }),
};
