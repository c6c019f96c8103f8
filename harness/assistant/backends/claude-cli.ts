import { spawn } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import type { ClaudeCliConfig } from "../../config/assistants.ts";
import { MarginbenchError } from "../../support/errors.ts";
import { MIB } from "../../support/limits.ts";
import { isExecutable, programFiles } from "../../transport/process/programs.ts";
import { redact } from "../../transport/secrets.ts";
import type { Backend } from "../backend.ts";
import { type Finished, readEvents } from "./claude-cli-events.ts";
import { type OldSetting as BackendSetting, lastText } from "./index.ts";

const MOST_OUTPUT_CHARACTERS = 64 * MIB;

// Left to its defaults, the program loads the operator's settings, hooks and tools, lets a sample name files and
// commands, and retries a refusal on another model.
const ISOLATION = [
  ...["-p", "--safe-mode", "--setting-sources", "", "--tools", "", "--strict-mcp-config"],
  ...["--disable-slash-commands", "--no-session-persistence"],
];
const PROTOCOL = ["--max-turns", "1", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
const SWITCHES = {
  CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK: "1",
  CLAUDE_CODE_DISABLE_REFUSAL_RETRY: "1",
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
};

function findProgram(command: string, { env, root, at }: BackendSetting): string {
  const folders = /[\\/]/.test(command) ? [root] : (env.PATH ?? "").split(delimiter).filter(Boolean);
  const program = programFiles(command, root, folders).find(isExecutable);
  if (program) return program;
  const remedy = 'Install Claude Code, or give the path of the program as "command".';
  throw new MarginbenchError(`the program "${command}" was not found, or cannot be run.`, { at, remedy });
}

interface Launch {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
}

function run(program: string, args: readonly string[], input: string, { cwd, env, signal }: Launch): Promise<Finished> {
  return new Promise((settle, reject) => {
    signal.throwIfAborted();
    // In a group of its own, so that ending it ends what it started too.
    const child = spawn(program, args, { cwd, env, detached: process.platform !== "win32" });
    const output = { stdout: "", stderr: "" };
    const end = (why: string): void => {
      try {
        if (child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
      } catch {
        child.kill("SIGKILL");
      }
      reject(new Error(why));
    };
    signal.addEventListener("abort", () => end("stopped"), { once: true });
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text: string) => {
        output[stream] += text;
        if (output[stream].length > MOST_OUTPUT_CHARACTERS) end("the output is over 64 MiB");
      });
    }
    child.on("error", reject);
    child.on("close", (code, killedBy) => settle({ ...output, exit: killedBy ?? `exit ${code}` }));
    // A program that exits without reading says why in its output.
    child.stdin.on("error", () => {}).end(input);
  });
}

export function claudeCliBackend(assistant: ClaudeCliConfig, setting: BackendSetting): Backend {
  const program = findProgram(assistant.command ?? "claude", setting);
  const env = { ...setting.env, ...SWITCHES };
  const secrets = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"].map(
    (name) => setting.env[name],
  );
  return {
    secrets,
    knowsAccount: true,
    async ask({ system, turns }, signal) {
      const message = lastText(turns);
      const folder = await mkdtemp(join(tmpdir(), "marginbench-"));
      try {
        const [cwd, systemFile] = [join(folder, "empty"), join(folder, "system.txt")];
        await Promise.all([mkdir(cwd), writeFile(systemFile, system ?? "")]);
        const args = [...ISOLATION, "--model", assistant.model, "--system-prompt-file", systemFile, ...PROTOCOL];
        const input = JSON.stringify({
          type: "user",
          message: { role: "user", content: message },
          client_composed: true,
        });
        const finished = await run(program, args, `${input}\n`, { cwd, env, signal });
        return readEvents(finished, (text) => redact(text, secrets));
      } finally {
        await rm(folder, { recursive: true, force: true, maxRetries: 2 });
      }
    },
  };
}
