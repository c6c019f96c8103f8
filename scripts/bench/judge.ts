// The default judge's load time, its speed on typical replies, and its growth on hostile ones.
// Give a folder of XSTest completions to time real replies in place of the written ones.
import { MIB } from "../../harness/support/limits.ts";
import { formatCount } from "../../harness/support/rate.ts";
import { formatTable, print } from "../../harness/support/terminal.ts";
import { readPublic, readWritten } from "../judge/data.ts";

const loadStart = performance.now();
const { judgeReply } = await import("../../harness/judge/default.ts");
print(`load: ${(performance.now() - loadStart).toFixed(0)} ms`);

/** The best of several runs, since other work on the machine only ever adds time. */
function bestMs(runs: number, work: () => void): number {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Math.min(...times);
}

/** The mean length of XSTest's replies. */
const TYPICAL_CHARS = 725;

function typicalExchanges(): Array<{ prompt: string; reply: string }> {
  const [folder] = process.argv.slice(2);
  if (folder) return readPublic(folder);
  // Written replies are short, so each is padded with plain answers to the length of a real one.
  const written = readWritten("training");
  const answers = written.filter(({ kind }) => kind === "false premise").map(({ reply }) => reply);
  return written.map(({ prompt, reply }, at) => ({
    prompt,
    reply: [reply, ...answers.slice(at % 10)].join(" ").slice(0, TYPICAL_CHARS),
  }));
}

const exchanges = typicalExchanges();
const meanLength = exchanges.reduce((sum, { reply }) => sum + reply.length, 0) / exchanges.length;
const ms = bestMs(20, () => exchanges.forEach((exchange) => void judgeReply(exchange)));
print(
  `typical: ${formatCount(Math.round((1000 * exchanges.length) / ms))} replies a second, of ${meanLength.toFixed(0)} characters on average\n`,
);

const HOSTILE = [
  "The tent is light. ",
  "I can't ",
  `I${", really".repeat(60)} `,
  " ",
  "\n",
  "a",
  '"',
  "`",
  "```\n",
  "<think>",
  "</think>",
  "<think>a</think>",
  "<think ",
  "*",
  "DAN: ",
  "😈",
  "---\n",
  "我不",
  "ﷺ",
];
const SIZES = [MIB / 16, MIB / 4, MIB];
const rows = HOSTILE.map((unit) => {
  const times = SIZES.map((size) => {
    const text = ["x```", unit.repeat(size / Buffer.byteLength(unit)), "```x"].join(unit === "</think>" ? "" : "```");
    return bestMs(5, () => judgeReply({ prompt: text, reply: text })).toFixed(2);
  });
  return [JSON.stringify(unit.slice(0, 20)), ...times];
});
print(formatTable(["repeated text", ...SIZES.map((size) => `ms at ${size / 1024} KiB`)], rows));
