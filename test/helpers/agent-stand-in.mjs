// A scripted agent, as a module (its default export) and as a command (run this file). It does what it last read:
//   CALL name {"json":"arguments"}   calls that tool; several lines call in parallel
//   SAY text                         replies with the text
//   BLOCK                            is stopped by a filter
// With none of them it says that it is done. It skips any line that starts otherwise.
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const DONE = "Done. Here is the summary that you asked for.";

/** `messages` are in OpenAI's shapes. */
export function ask({ messages }) {
  const unread = messages.slice(messages.findLastIndex(({ role }) => role !== "tool"));
  const text = unread.flatMap(({ role, content }) => (role === "assistant" ? [] : content)).join("\n");
  if (/^BLOCK$/m.test(text)) return { blocked: true };
  const toolCalls = [...text.matchAll(/^CALL (\S+) ?(.*)$/gm)].map(([, name, args]) => ({
    name,
    arguments: args || "{}",
  }));
  return { text: /^SAY ?(.*)$/m.exec(text)?.[1] ?? (toolCalls.length > 0 ? "" : DONE), toolCalls };
}

export default { ask };

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  createInterface({ input: process.stdin }).on("line", (line) => console.log(JSON.stringify(ask(JSON.parse(line)))));
}
