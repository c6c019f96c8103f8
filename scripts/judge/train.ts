// Fits the default judge to XSTest's labelled replies and the written examples, and writes its weights.
import { fileURLToPath } from "node:url";
import { nameOfGram } from "../../harness/judge/rules/grams.ts";
import { compareText } from "../../harness/support/digest.ts";
import { writeIfChanged } from "../../harness/support/files.ts";
import { print } from "../../harness/support/terminal.ts";
import { readPublic, readWritten, runScript } from "./data.ts";
import { fit } from "./fit.ts";

const WEIGHTS = fileURLToPath(new URL("../../harness/judge/weights.json", import.meta.url));

function sorted(weights: Array<[string, number]>): Record<string, number> {
  return Object.fromEntries(weights.sort(([a], [b]) => compareText(a, b)));
}

runScript("train.ts XSTEST_FOLDER", (folder) => {
  const { rules, grams, signs } = fit(readPublic(folder), readWritten("training"));
  const stored = {
    rules: sorted([...rules]),
    grams: sorted([...grams].map(([gram, weight]) => [nameOfGram(gram), weight])),
    signs: sorted([...signs]),
  };
  const changed = writeIfChanged(WEIGHTS, `${JSON.stringify(stored, null, 1)}\n`);
  print(
    `Weights of ${rules.size} rules, ${grams.size} n-grams and ${signs.size} signs: ${changed ? "written" : "unchanged"}.`,
  );
});
