import { vi } from "vitest";
import { createProgram } from "../../harness/program.ts";
import { scrubbedEnv } from "./workspace.ts";

const SIGNALS = ["SIGINT", "SIGTERM"];

/** As `runCli`, but in this process, which saves a second. Bad input rejects, where the program would exit 2. */
export async function runProgram(args, { cwd, env = {} }) {
  const result = { code: undefined, stdout: "", stderr: "" };
  const spies = ["stdout", "stderr"].map((stream) =>
    vi.spyOn(process[stream], "write").mockImplementation((text) => {
      result[stream] += text;
      return true;
    }),
  );
  const before = {
    cwd: process.cwd(),
    env: process.env,
    listeners: SIGNALS.flatMap((name) => process.listeners(name)),
  };
  process.chdir(cwd);
  process.env = scrubbedEnv(env);
  try {
    const program = createProgram(async (run) => {
      result.code = await run;
    });
    await program.parseAsync(args, { from: "user" });
    return result;
  } finally {
    process.env = before.env;
    process.chdir(before.cwd);
    for (const spy of spies) spy.mockRestore();
    for (const name of SIGNALS) {
      for (const added of process.listeners(name)) if (!before.listeners.includes(added)) process.off(name, added);
    }
  }
}
