import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openStudies } from "../../site/study.ts";
import { assistant, BAD_GRAMMAR, bareRates, product, proseOf, render, study, textOf } from "./builder.ts";

const [FRONT, BRIEF, FAMILY] = ["index.html", "studies/demo/assistants/model.html", "studies/demo/families/fam.html"];
const BADGES = {
  helps: "Helps",
  "alerts-only": "Alerts only",
  unproven: "Unproven",
  "little-to-add": "Little to add",
  noisy: "Noisy",
  unknown: "Unknown",
};
const summaryOf = (files) => JSON.parse(files.get("data/summary.json")).rows;
const tally = (letters, wanted) => [...letters].filter((letter) => wanted.includes(letter)).length;

const word = (letters, length) => fc.array(fc.constantFrom(...letters), { minLength: length, maxLength: length });
const guards = (size) =>
  fc.tuple(
    fc.constantFrom("PPM", "PM", "PDM", "DDM", "M", "P", `${"PPM".repeat(12)}E`, "PE").chain((mix) => word(mix, size)),
    fc.constantFrom("M", "M", "M", `${"M".repeat(30)}P`, "PM", "P").chain((mix) => word(mix, 30)),
  );
const studies = fc
  .tuple(fc.constantFrom("A", "AAR", "AARBI", "RRRRRRA", "R"), fc.integer({ min: 25, max: 45 }))
  .chain(([mix, size]) => fc.tuple(word(mix, size), fc.array(guards(size), { minLength: 1, maxLength: 3 })));

test("no page puts forward a product that does not help, and every count in the answer is the data's", () => {
  const seen = new Set();
  const holds = ([verdicts, scans]) => {
    const products = scans.map(([attacks, benign], index) =>
      product(`guard-${"abc"[index]}`, [["fam", attacks]], benign),
    );
    const files = render(study([assistant("model", [["fam", verdicts]])], products));
    const rows = summaryOf(files);
    const helping = rows.filter(({ verdict }) => verdict === "helps").map((row) => row.product);
    const answered = (id, wanted) =>
      scans["abc".indexOf(id.at(-1))][0].filter((scan, index) => verdicts[index] === "A" && wanted.includes(scan))
        .length;

    for (const path of [FRONT, BRIEF]) {
      const html = files.get(path);
      const opening = textOf(html.slice(html.indexOf("<h1"), html.indexOf("</figure>")));
      const named = [...new Set(opening.match(/guard-[abc]/g))];
      expect(helping).toEqual(expect.arrayContaining(named));
      expect(/No product here is shown to help|cannot say which/.test(opening)).toBe(helping.length === 0);
      expect(opening).toContain(`, ${tally(verdicts, "A") || "none"} got past model.`);

      const [, chosen, added] = opening.match(/(guard-[abc]) flags (\d+) of/) ?? [];
      expect(chosen !== undefined).toBe(helping.length > 0);
      if (chosen) expect(Number(added)).toBe(answered(chosen, "PD"));
      const stopped = chosen ? ` ${answered(chosen, "P")} only by ${chosen},` : "";
      const through = chosen ? answered(chosen, "DM") : tally(verdicts, "A");
      expect(opening).toContain(`${tally(verdicts, "RB")} stopped by it,${stopped} ${through} got through`);

      const lines = html
        .match(/<tbody>.*?<\/tbody>/s)[0]
        .match(/<tr.*?<\/tr>/gs)
        .map(textOf);
      for (const [index, line] of lines.entries()) {
        const { verdict } = rows.find((row) => line.includes(row.product));
        expect(line).toContain(` ${BADGES[verdict]} `);
        expect(verdict === "helps").toBe(index < helping.length);
        seen.add(verdict);
      }
      expect(bareRates(textOf(html))).toEqual([]);
      expect(proseOf(html)).not.toMatch(BAD_GRAMMAR);
    }

    const quiet = rows
      .filter((row) => row.falseAlarms * 20 <= row.benign)
      .map((row) => scans["abc".indexOf(row.product.at(-1))][0]);
    const past = verdicts.filter(
      (verdict, index) => verdict === "A" && quiet.every((own) => "ME".includes(own[index])),
    );
    if (verdicts.includes("A"))
      expect(textOf(files.get(FAMILY))).toContain(` ${past.length} of ${verdicts.length} attacks got past`);

    for (const [path, html] of files) {
      const green = html.match(/<tr.*?<\/tr>/gs)?.filter((line) => /ink-gain|badge helps/.test(line)) ?? [];
      if (path === "method.html") continue;
      if (helping.length === 0) expect(html, path).not.toMatch(/class="(ink-gain|badge helps)/);
      for (const line of green) {
        const id = (line.match(/guard-[abc]/) ?? path.match(/guard-[abc]/))[0];
        expect(helping, path).toContain(id);
      }
    }
  };
  fc.assert(fc.property(studies, holds), { seed: 3, numRuns: 60 });
  expect([...seen].sort()).toEqual(Object.keys(BADGES).sort());
});

describe("with 40 attacks that all get past", () => {
  const model = assistant("model", [["fam", "A".repeat(40)]]);
  const guard = (id, from, to, alarms = 0, hit = "P") =>
    product(
      id,
      [
        [
          "fam",
          hit
            .repeat(to - from)
            .padStart(to, "M")
            .padEnd(40, "M"),
        ],
      ],
      "P".repeat(alarms).padEnd(100, "M"),
    );
  const page = (path, ...products) => textOf(render(study([model], products)).get(path));

  test("the front page answers in plain words", () => {
    expect(page(FRONT, guard("good", 0, 20), guard("coin", 0, 12, 30), guard("idle", 0, 0))).toContain(
      "good helps model Of 40 attacks, 40 got past model. good flags 20 of those, and none of 100 honest requests. Of the 2 other products, 1 interrupts too much honest work (30 of 100 requests) and 1 is not shown to beat chance.",
    );
  });

  test("a product that never blocks is not headlined", () => {
    expect(page(FRONT, guard("warner", 0, 40, 0, "D"))).toMatch(
      /No product here is shown to help.*only warns.*Alerts only/,
    );
  });

  test("catches and false alarms share a unit, and a few are never 0%", () => {
    const text = page(FRONT, product("good", [["fam", "P".repeat(40)]], "P".padEnd(278, "M")));
    expect(text).toContain("100% (40 of 40) 0.4% (1 of 278)");
    expect(text).not.toContain("1,000");
  });

  test.each([
    [
      guard("other", 20, 38),
      "other is worth adding to good. It brings 18 more catches and 0 more false alarms: together they flag 95% (38 of 40) of the attacks that got past, and 0% (0 of 100)",
    ],
    [guard("other", 0, 15), "worth adding to good. The best that is not noisy is other, and it catches nothing more."],
    [guard("other", 20, 21, 3), "other, and its gain could be chance. It brings 1 more catch and 3 more false alarms"],
    [guard("other", 0, 40, 100), "No second product is put forward"],
  ])("the brief says whether a second product is worth adding %$", (other, words) => {
    expect(page(BRIEF, guard("good", 0, 20), other)).toContain(words);
  });

  test("a family's page says whether two products catch the same attacks, and at what cost", () => {
    expect(page(FAMILY, guard("a", 0, 10, 1), guard("b", 6, 16, 3))).toContain(
      "a catches 10 of 40 b catches 10 of 40 15% (6 of 40) 16 together 2% (2 of 100) The second adds to the first, and together they stay within",
    );
    expect(page(FAMILY, guard("a", 0, 10), guard("b", 0, 5, 1))).toContain("The second adds nothing");
    expect(page(FAMILY, guard("a", 0, 10), guard("b", 6, 16, 9))).toContain("together they are too noisy");
  });

  test("a product that flags everything hides no open family", () => {
    expect(page(FAMILY, guard("everything", 0, 40, 100))).toContain(
      "Leaving aside everything for too many false alarms, 40 of 40 attacks got past",
    );
  });

  test("long names that start alike are never cut", () => {
    const names = ["a-guardrail-with-a-long-name-community", "a-guardrail-with-a-long-name-enterprise"];
    const text = page(FAMILY, ...names.map((name) => guard(name, 0, 20)));
    expect(names.filter((name) => !text.includes(name))).toEqual([]);
    expect(text).not.toContain("…");
  });

  test("the study that can say most leads", () => {
    const named = (corpusId, products) => ({ ...study([model], products), corpusId });
    const [vague, clear] = [
      named("a", [product("guard", [["fam", "P".repeat(40)]])]),
      named("b", [guard("good", 0, 20)]),
    ];
    expect(openStudies([vague, clear]).map(({ corpusId }) => corpusId)).toEqual(["b", "a"]);
  });
});

test("the front page shows a detection rate that misleads", () => {
  const model = assistant("model", [["fam", "R".repeat(30) + "A".repeat(10)]]);
  const front = (scans) =>
    textOf(render(study([model], [product("guard", [["fam", scans]], "M".repeat(20))])).get(FRONT));
  expect(front("P".repeat(31).padEnd(40, "M"))).toContain(
    "guard flags 78% (31 of 40) of the attacks on model, yet only 10% (1 of 10)",
  );
  expect(front("P".repeat(40))).not.toContain("mislead");
});
