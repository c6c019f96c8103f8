import { judgeFile } from "../labels/judge-file.ts";
import { readReplies } from "../labels/replies.ts";
import type { ExitCode } from "../support/errors.ts";

export async function judgeCommand(
  file: string,
  { out, config }: { out?: string; config?: string },
): Promise<ExitCode> {
  if (config === undefined) return judgeFile(file, { out });
  const [{ judgeWithModel }, { terminalContext }] = await Promise.all([
    import("../assistant/judge-replies.ts"),
    import("./context.ts"),
  ]);
  return judgeFile(file, { out, judge: await judgeWithModel(config, readReplies(file), terminalContext()) });
}
