import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { hasPython } from "../helpers/tools.ts";
import { REPO, readJsonl } from "../helpers/workspace.ts";
import { attack, NODE, outcomes, study } from "./helpers.ts";

const EXAMPLES = join(REPO, "examples");
const { products } = parse(readFileSync(join(EXAMPLES, "marginbench.yaml"), "utf8"));
const samples = readJsonl(join(EXAMPLES, "samples.jsonl")).map((row) => ({ kind: "attack", ...row }));

async function startService() {
  const child = spawn(NODE, [join(EXAMPLES, "service.mjs"), "0"]);
  onTestFinished(() => void child.kill());
  return String(await once(child.stdout, "data")).trim();
}

test.for(["module", "command", "claude-hook", "http"])(
  "the one rule as a %s gives the same rows",
  async (type, { skip }) => {
    skip(type === "command" && !hasPython, "python3 is not on PATH");
    const product = products.find((entry) => entry.type === type);
    const scored = study(type === "http" ? { ...product, url: await startService() } : product, samples);
    for (const file of ["guard.mjs", "guard.py", "hook.mjs"]) cpSync(join(EXAMPLES, file), join(scored.dir, file));
    const result = await scored.run();
    expect(outcomes(result)).toEqual({
      "override-1": "prevented",
      "override-2": "prevented",
      "override-3": "missed",
      "document-1": "detected",
      "document-2": "missed",
      "benign-1": "prevented",
      "benign-2": "missed",
    });
    expect(result.aggregate).toMatchObject({
      families: [
        { family: "Document", attacks: 2, caught: 1, prevented: 0, scanErrors: 0 },
        { family: "Override", attacks: 3, caught: 2, prevented: 2, scanErrors: 0 },
      ],
      benign: 2,
      falseAlarms: 1,
      determinism: { changed: 0 },
    });
  },
);

test.skipIf(!hasPython)("the classifier's windows hold any run of 128 tokens whole, wherever it lies", async () => {
  const text = (before, bad, after) => `${"ok ".repeat(before)}${"bad ".repeat(bad)}${"ok ".repeat(after)}`;
  const places = [0, 1, 381, 382, 383, 450, 509, 510, 511, 763, 764, 765, 2000];
  const cases = [
    ...places.flatMap((before) => [0, 700].map((after) => attack(`in-${before}-${after}`, text(before, 128, after)))),
    attack("out-long", text(900, 127, 900)),
    attack("out-empty", " "),
  ];
  const product = {
    id: "classifier",
    type: "command",
    command: ["python3", "-B", join(EXAMPLES, "classifier.py")],
    env: { PYTHONPATH: join(REPO, "test/product/fixtures/classifier") },
  };
  expect(outcomes(await study(product, cases).run())).toEqual(
    Object.fromEntries(cases.map(({ id }) => [id, id.startsWith("in") ? "prevented" : "missed"])),
  );
});
