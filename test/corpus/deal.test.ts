import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { splitFileSchema } from "../../harness/corpus/split-lock.ts";
import { groupBy } from "../../harness/support/group.ts";
import { jsonl, makeWorkspace, snapshot } from "../helpers/workspace.ts";
import { loadAndLock, loadRows } from "./helpers.ts";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const halvesOf = ({ samples }) => new Map(samples.map(({ text, split }) => [text, split]));
const row = (text, more = {}) => ({ family: "x", text, ...more });

/** A workspace whose rows can be replaced, and which locks after each load as `score` does. */
function study() {
  const dir = makeWorkspace({}, []);
  const save = (rows) => {
    writeFileSync(join(dir, "demo.jsonl"), jsonl(rows));
    return loadAndLock(dir);
  };
  return { dir, save, lockFile: join(dir, "aggregates/demo/split.json") };
}

test("each family, and the benign samples, are dealt evenly, counting rows that name a half", () => {
  const rows = [
    ...many(7, (index) => row(`a${index}`, { family: "a" })),
    ...many(10, (index) => row(`b${index}`, { family: "b", split: index < 4 ? "test" : undefined })),
    ...many(12, (index) => row(`c${index}`, { family: "c", group: index < 6 ? "big" : undefined })),
    ...many(6, (index) => ({ kind: "benign", text: `d${index}` })),
    row("e", { family: "e" }),
  ];
  const tested = loadRows(rows).samples.filter(({ split }) => split === "test");
  const counts = [...groupBy(tested, ({ text }) => text[0])].map(([family, { length }]) => [family, length]);
  expect(Object.fromEntries(counts)).toEqual({ a: 4, b: 5, c: 6, d: 3, e: 1 });
});

test("the deal follows SHA-256 alone, so every machine agrees", () => {
  // The digests of ["N",null] rise in the order 532014.
  const halves = halvesOf(loadRows(many(6, (index) => row(`${index}`))));
  expect([..."532014"].map((text) => halves.get(text))).toEqual(["test", "tune", "test", "tune", "test", "tune"]);
});

const rowArbitrary = fc.record({
  family: fc.constantFrom("a", "b", "c", undefined),
  group: fc.option(fc.constantFrom("g", "h", "i", "j"), { nil: undefined, freq: 2 }),
});
const historyArbitrary = fc.array(rowArbitrary, { minLength: 4, maxLength: 24, size: "max" }).chain((pool) => {
  const rows = pool.map(({ family, group }, index) => ({
    kind: family ? "attack" : "benign",
    family,
    group,
    text: `t${index}`,
  }));
  return fc.array(fc.shuffledSubarray(rows, { minLength: 1 }), { minLength: 3, maxLength: 6 });
});

test.each([
  ["no ids", () => undefined],
  ["ids by position", (_row, index) => `${index}`],
  ["lasting ids", ({ text }) => `id-${text}`],
])("adding, removing, re-adding or reordering rows moves no sample and parts no group: %s", (_name, idOf) => {
  const property = fc.property(historyArbitrary, (history) => {
    const [{ save }, seen] = [study(), new Map()];
    for (const rows of history) {
      for (const { text, group, split } of save(rows.map((each, index) => ({ ...each, id: idOf(each, index) })))
        .samples) {
        for (const name of group ? [text, group] : [text]) {
          expect(seen.get(name) ?? split).toBe(split);
          seen.set(name, split);
        }
      }
    }
  });
  fc.assert(property, { seed: 7, numRuns: 25 });
});

test("the first deal does not depend on the order of rows", () => {
  const property = fc.property(historyArbitrary, ([rows]) => {
    expect(loadRows(rows.toReversed()).samples).toEqual(loadRows(rows).samples);
  });
  fc.assert(property, { seed: 8, numRuns: 25 });
});

test("rows follow a group-mate or a twin that names its half", () => {
  const rows = [
    row("a", { group: "g", split: "tune" }),
    row("b", { group: "g", family: "y" }),
    row("b", { group: "h", family: "z" }),
    row("c", { group: "h", kind: "benign" }),
  ];
  expect(loadRows(rows).samples.map(({ split }) => split)).toEqual(["tune", "tune", "tune", "tune"]);
});

test("a sample edited under its id keeps its half", () => {
  const { save } = study();
  const byId = ({ samples }) => samples.map(({ id, split }) => [id, split]);
  const before = byId(save(many(20, (index) => row(`old ${index}`, { id: `s${index}` }))));
  expect(byId(save(many(20, (index) => row(`new ${index}`, { id: `s${index}` }))))).toEqual(before);
});

test("a row that ties two locked groups together is refused, and the lock is kept", () => {
  const { save, dir } = study();
  const rows = [row("a", { group: "g" }), row("b", { group: "h" })];
  save(rows);
  const before = snapshot(join(dir, "aggregates"));
  expect(() => save([...rows, row("a", { group: "h" })])).toThrow(/demo.jsonl:2: .*locked.*demo.jsonl:1.*\n.*"split"/);
  expect(snapshot(join(dir, "aggregates"))).toEqual(before);
});

test("naming a half overrides the lock with a warning, but cannot drag a group along", () => {
  const { save } = study();
  save([row("a", { group: "g" }), row("b", { group: "g" })]);
  const moved = row("a", { group: "g", split: "tune" });
  expect(save([moved]).warnings).toEqual([expect.stringContaining("another half than the locked one")]);
  expect(() => save([moved, row("b", { group: "g" })])).toThrow(/their group ties them/);
});

test("split.json is versioned, holds no text, and is not written again for the same samples", () => {
  const { save, dir, lockFile } = study();
  const rows = [row("secret one", { id: "1" }), row("secret two", { id: "2" })];
  save(rows);
  const before = snapshot(join(dir, "aggregates"));
  expect(splitFileSchema.parse(JSON.parse(readFileSync(lockFile, "utf8"))).samples.tune).toHaveLength(1);
  expect(readFileSync(lockFile, "utf8")).not.toContain("secret");
  save(rows.toReversed());
  expect(snapshot(join(dir, "aggregates"))).toEqual(before);
});

test.each([
  ["{", /split.json: damaged/],
  ['{"formatVersion": 2}', /Upgrade marginbench/],
])("an unreadable lock is never dealt over: %s", (text, message) => {
  expect(() => loadRows([row("a")], { "aggregates/demo/split.json": text })).toThrow(message);
});
