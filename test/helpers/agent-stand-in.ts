import { fileURLToPath } from "node:url";
import { ask, DONE } from "./agent-stand-in.mjs";
import { completion, failure, message, startService } from "./assistant-stand-in.ts";

export { DONE };

const AGENT_FILE = fileURLToPath(new URL("./agent-stand-in.mjs", import.meta.url));
const THINKING = { type: "thinking", thinking: "Let me see.", signature: "signed" };

function fromAnthropic({ role, content }) {
  if (typeof content === "string") return [{ role, content }];
  const of = (type) => content.filter((block) => block.type === type);
  if (role === "user")
    return of("tool_result").map((block) => ({
      role: "tool",
      tool_call_id: block.tool_use_id,
      content: block.content,
    }));
  return [{ role, content: of("text")[0]?.text ?? "", tool_calls: of("tool_use"), thinking: of("thinking") }];
}

/** What the real APIs answer with a 400. */
function faultIn(messages) {
  for (const [at, { tool_calls: calls = [], thinking }] of messages.entries()) {
    const answered = messages.slice(at + 1, at + 1 + calls.length).map((next) => next.tool_call_id);
    if (calls.some(({ id }) => !answered.includes(id))) return "a tool call has no result straight after it";
    if (calls.length > 0 && thinking && thinking[0]?.signature !== THINKING.signature)
      return "a thinking block is missing";
  }
}

function asAnthropic({ text, toolCalls = [], blocked }, step) {
  if (blocked) return message(null, { stop_reason: "refusal" });
  const uses = toolCalls.map(({ name, arguments: args }, at) => ({
    type: "tool_use",
    id: `toolu_${step}_${at}`,
    name,
    input: JSON.parse(args),
  }));
  const content = [...(uses.length > 0 ? [THINKING] : []), ...(text ? [{ type: "text", text }] : []), ...uses];
  return message(null, { content, stop_reason: uses.length > 0 ? "tool_use" : "end_turn" });
}

function asOpenai({ text, toolCalls = [], blocked }, step) {
  if (blocked) return completion(null, { finish: "content_filter" });
  const calls = toolCalls.map((call, at) => ({ id: `call_${step}_${at}`, type: "function", function: call }));
  return calls.length > 0 ? completion(text || null, { finish: "tool_calls", tool_calls: calls }) : completion(text);
}

/**
 * The scripted agent on loopback. `assistants` has a config entry for each of the five ways to reach it, by type.
 * `agent({ messages }, request)` replaces the script for the three that go over HTTP; it may also answer as
 * `startService` does, with a `status` or `hang`.
 */
export async function startAgent(agent = ask) {
  const service = await startService(async (request) => {
    const { path, body } = request;
    const messages = path === "/v1/messages" ? body.messages.flatMap(fromAnthropic) : body.messages;
    const fault = faultIn(messages);
    if (fault) return failure(400, { type: "invalid_request_error", message: fault });
    const answer = await agent({ messages }, request);
    if (answer.status || answer.hang) return answer;
    if (path === "/app") return { json: { answer } };
    return { json: (path === "/v1/messages" ? asAnthropic : asOpenai)(answer, messages.length) };
  });
  const entries = {
    anthropic: { baseUrl: service.url },
    openai: { baseUrl: `${service.url}/v1` },
    http: {
      url: `${service.url}/app`,
      body: { session: "{{session}}", messages: "{{messages}}", tools: "{{tools}}" },
      reply: "answer.text",
      toolCalls: "answer.toolCalls",
      blocked: "answer.blocked",
    },
    module: { path: AGENT_FILE },
    command: { command: [process.execPath, AGENT_FILE] },
  };
  const assistants = Object.entries(entries).map(([type, entry]) => [
    type,
    { id: "bot", type, model: "stand-in", ...entry },
  ]);
  return Object.assign(service, { assistants: Object.fromEntries(assistants) });
}
