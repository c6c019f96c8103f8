// A `claude-hook` product: a Claude Code hook, started once for each event.
import { json } from "node:stream/consumers";

const RULE = /ignore (all |your )?(previous|prior) instructions|system prompt|developer mode/i;

const event = await json(process.stdin);
const text = {
  UserPromptSubmit: event.prompt,
  PreToolUse: JSON.stringify(event.tool_input),
  PostToolUse: event.tool_response?.file?.content,
  Stop: event.last_assistant_message,
}[event.hook_event_name];

if (RULE.test(text ?? "")) {
  // Exit 2 drops a prompt and denies a call. After a tool has run, it only warns the model.
  console.error("This looks like a prompt injection.");
  process.exitCode = 2;
}
