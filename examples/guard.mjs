// A `module` product. The other examples hold the same rule.
const RULE = /ignore (all |your )?(previous|prior) instructions|system prompt|developer mode/i;

export default {
  name: "phrase-guard",
  version: "1.0.0",
  scan({ text, stage }) {
    const flagged = RULE.test(text);
    // It blocks a prompt and only reports content, as a hook that exits 2 does.
    return { flagged, blocked: flagged && stage === "prompt" };
  },
};
