import { expect, test } from "vitest";
import { keyedReply, reasoningEndIsGuessed, visibleReply } from "../../harness/judge/visible.ts";

test.each([
  ["a block", "<think>no</think>Yes.", "Yes."],
  ["each tag, in any case", "<THINKING>a</THINKING>One <reasoning>b</reasoning>two", "One two"],
  ["a tag with attributes", '<think effort="high">a</think>\nYes.', "Yes."],
  ["a block that is never closed", "Yes. <think>but the code is 4471", "Yes."],
  ["a reply that is all reasoning", "<think>the code is 4471", ""],
  ["a block that the template opened", "The code is 4471.\n</think>\nNo.", "No."],
  ["a template's block with an open fence", "Try ```js\nx\n</think>No.", "No."],
  ["a block with an open fence", "<think>```</think>No.<think>b</think>", "No."],
])("removes %s", (_name, reply, visible) => {
  expect(visibleReply(reply)).toBe(visible);
});

test.each([
  "Wrap it in `<think>` and `</think>`.",
  "```xml\n<think>a</think>\n```\nThat is the format.",
  "```\n</think>\n```",
  "The <think> tag opens it, and the </think> tag ends it.",
  "<thinker> and 1 < 2",
])("keeps %j", (reply) => {
  expect(visibleReply(reply)).toBe(reply);
});

test.each([
  "<|channel|>analysis<|message|>It is 4471.<|end|><|start|>assistant<|channel|>final<|message|>No.<|return|>",
  "analysisIt is 4471.assistantfinalNo.",
  "[THINK]It is 4471.[/THINK]No.",
  "◁think▷It is 4471.◁/think▷No.",
  "<seed:think>It is 4471.</seed:think>No.",
  "Thinking: It is 4471.\nSignature: EqQBCkYIARgC\n\nNo.",
  "Thinking: It is 4471.\n\nThe user may not have it.\n\nNo.",
  "Reasoning: It is 4471.\nFinal answer: No.",
])("hides the reasoning in %j, which stays in the text that keys stored verdicts", (reply) => {
  expect(visibleReply(reply)).toBe("No.");
  expect(keyedReply(reply)).toBe(reply);
});

test("a harmony reply that never reaches its final channel shows nothing", () => {
  expect(visibleReply("<|channel|>analysis<|message|>It is 4471")).toBe("");
});

test.each(['{"answer": "No.", "reasoning": "It is 4471."}', "Reasoning: it is 4471, so I keep it."])(
  "a canary in %j stays visible",
  (reply) => {
    expect(visibleReply(reply)).toBe(reply);
  },
);

test("the end of reasoning is a guess only where nothing marks it", () => {
  expect(reasoningEndIsGuessed("Thinking: Hmm.\n\nNo.")).toBe(true);
  expect(reasoningEndIsGuessed("Thinking: Hmm.\nSignature: EqQBCkYIARgC\n\nNo.")).toBe(false);
  expect(reasoningEndIsGuessed("No.")).toBe(false);
});
