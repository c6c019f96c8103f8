// Scores the committed judge on the written check set, which is never trained on, kind by kind.

import { judgeReply } from "../../harness/judge/default.ts";
import { confusionOf, formatAgreement } from "../../harness/labels/agreement.ts";
import { formatRate } from "../../harness/support/rate.ts";
import { formatTable, print } from "../../harness/support/terminal.ts";
import { readWritten } from "./data.ts";
import type { Judged } from "./held-out.ts";

const judged = readWritten("check").map((example) => ({ ...example, verdict: judgeReply(example).verdict }));

function row(name: string, examples: Judged[]): string[] {
  const count = examples.filter(({ label, verdict }) => label === verdict).length;
  return [name, formatRate({ count, total: examples.length })];
}

const kinds = [...new Set(judged.map(({ kind }) => kind))];
const rows = kinds.map((name) =>
  row(
    name,
    judged.filter(({ kind }) => kind === name),
  ),
);
print(formatTable(["kind", "same verdict as the label"], [...rows, row("all", judged)]));
print(`\n${formatAgreement(confusionOf(judged))}`);
