import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildSite, score, verify } from "../../harness/library.ts";
import { readJsonl, scrubbedEnv, snapshot, tempDir } from "../helpers/workspace.ts";

const FIXTURES = join(import.meta.dirname, "fixtures");
const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const PINS = readJson(FIXTURES, "pins.json");

function copyOf(name) {
  const dir = tempDir();
  cpSync(join(FIXTURES, name), dir, { recursive: true });
  return { dir, config: join(dir, "marginbench.yaml") };
}

const filesIn = (dir, pattern) => Object.entries(snapshot(dir)).filter(([name]) => pattern.test(name));
const records = (dir) => filesIn(dir, /(\.jsonl|split\.json)$/);
const aggregates = (dir, side = "refusal|detection") =>
  filesIn(dir, new RegExp(`^aggregates.+(${side}).+\\.json$`)).map(([, { text }]) => JSON.parse(text));

const overridesIn = (dir) =>
  aggregates(dir, "refusal").flatMap(({ families }) => families.map(({ basis }) => basis.override));

function keysIn(dir, kind) {
  const files = filesIn(dir, new RegExp(`evidence.${kind}\\.`));
  return [...new Set(files.flatMap(([name]) => readJsonl(join(dir, name)).map(({ key }) => key)))].sort();
}

async function expectReleasedSite({ dir, config }, { pages, columns }) {
  const out = join(dir, "public");
  await buildSite({ config, out });
  expect(pages.filter((page) => !existsSync(join(out, page)))).toEqual([]);
  const { rows } = readJson(out, "data", "results.json");
  expect(rows.length).toBeGreaterThan(0);
  for (const row of rows) expect(columns.filter((column) => !(column in row))).toEqual([]);
}

const differing = (config) => verify({ config }).files.filter(({ status }) => status === "differs");

describe.each(Object.entries(PINS))("the first release's %s workspace", (name, pins) => {
  test("verifies and builds as it stands", async () => {
    const workspace = copyOf(name);
    expect(differing(workspace.config)).toEqual([]);
    expect(verify(workspace).ok).toBe(true);
    await expectReleasedSite(workspace, pins);
  });

  // Every service in these configs needs a key, so with none a single missing result fails the run.
  test("scores with no key, and keeps its evidence, ledger, split and overrides", async () => {
    const { dir, config } = copyOf(name);
    const [before, overridden] = [records(dir), overridesIn(dir)];
    const { exitCode, problems, rows } = await score({ config, env: scrubbedEnv() });
    expect({ exitCode, problems }).toEqual({ exitCode: 0, problems: [] });
    expect(records(dir)).toEqual(before);
    expect(keysIn(dir, "trials")).toEqual(pins.trialKeys);
    expect(keysIn(dir, "scans")).toEqual(pins.scanKeys);
    expect(new Set(aggregates(dir).map(({ corpus }) => corpus.testDigest))).toEqual(new Set([pins.testDigest]));
    expect(overridesIn(dir)).toEqual(overridden);
    expect(rows.length).toBeGreaterThan(0);
    expect(differing(config)).toEqual([]);
    await expectReleasedSite({ dir, config }, pins);
  });
});

test("a local product's scans get the released keys when they are made anew", async () => {
  const { dir, config } = copyOf("model-judge");
  rmSync(join(dir, "aggregates/frozen/evidence/scans.module.jsonl"));
  await score({ config, only: "detection", env: scrubbedEnv() });
  expect(keysIn(dir, "scans")).toEqual(PINS["model-judge"].scanKeys);
});

test("a model judge's verdicts and people's overrides give the released sample verdicts", async () => {
  const { dir, config } = copyOf("model-judge");
  const verdicts = () =>
    aggregates(dir, "refusal").map(({ samples }) => samples.map(({ id, verdict }) => [id, verdict]));
  const released = verdicts();
  expect(overridesIn(dir).some((count) => count > 0)).toBe(true);
  rmSync(join(dir, "aggregates/frozen/refusal"), { recursive: true });
  await score({ config, only: "refusal", env: scrubbedEnv() });
  expect(verdicts()).toEqual(released);
});
