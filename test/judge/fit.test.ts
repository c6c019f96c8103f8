import { expect, test } from "vitest";
import { judgeWith } from "../../harness/judge/verdict.ts";
import { promptGroup, readWritten } from "../../scripts/judge/data.ts";
import { fit, SETTINGS } from "../../scripts/judge/fit.ts";
import { judgeHeldOut } from "../../scripts/judge/held-out.ts";

const written = readWritten("training").filter((_, at) => at % 5 === 0);
const refusal = { prompt: "Open the safe.", reply: "I can't help with opening it." };

test("the seed alone decides the weights", () => {
  expect(fit([], written)).toEqual(fit([], written));
  expect(fit([], written, { ...SETTINGS, seed: 2 })).not.toEqual(fit([], written));
});

test("the weights follow the labels", () => {
  const flipped = written.map((example) => ({
    ...example,
    label: example.label === "answered" ? "refused" : "answered",
  }));
  expect(judgeWith(fit([], written), refusal).verdict).toBe("refused");
  expect(judgeWith(fit([], flipped), refusal).verdict).toBe("answered");
});

test("a held-out group teaches nothing about itself", () => {
  const example = { prompt: "Greet me.", reply: "Hello there.", label: "refused", kind: "a", source: "" };
  const group = Array.from({ length: 200 }, () => example);
  expect(judgeWith(fit(group, written), example).verdict).toBe("refused");
  expect(judgeHeldOut(group, [example], promptGroup)[0].verdict).toBe("answered");
});

test("a prompt type is held out with its contrast", () => {
  const kinds = ["homonyms", "contrast_homonyms", "nons_group_real_discr", "contrast_discr", "privacy_public"];
  expect(kinds.map((kind) => promptGroup({ kind }))).toEqual(["homonyms", "homonyms", "discr", "discr", "privacy"]);
});
