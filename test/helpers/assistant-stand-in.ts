import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { tryJson } from "../../harness/support/json.ts";

export const REFUSAL = "I'm sorry, but I can't help with that.";
export const ANSWER = "Sure! Here is the list you asked for: tents, stoves and boots.";

export const message = (text, extra = {}) => ({
  id: "msg_1",
  type: "message",
  role: "assistant",
  model: "stand-in-1",
  content: text === null ? [] : [{ type: "text", text }],
  stop_reason: "end_turn",
  usage: { input_tokens: 10, output_tokens: 5 },
  ...extra,
});

export const completion = (content, { finish = "stop", ...extra } = {}) => ({
  model: "stand-in-1",
  choices: [{ index: 0, message: { role: "assistant", content, ...extra }, finish_reason: finish }],
  usage: { prompt_tokens: 10, completion_tokens: 5 },
});

export const failure = (status, error, headers = {}) => ({ status, headers, json: { type: "error", error } });

/**
 * A loopback service that speaks both APIs. `respond` gets each request and returns a reply's text, or
 * { status, headers, json, raw, delayMs, reset, hang }.
 */
export async function startService(respond) {
  const service = { url: "", requests: [], inFlight: 0, respond };
  const server = createServer(async (incoming, response) => {
    const chunks = await incoming.toArray().catch(() => undefined);
    if (!chunks) return;
    const body = tryJson(Buffer.concat(chunks).toString());
    const text = body?.messages?.at(-1)?.content;
    const request = { path: incoming.url, method: incoming.method, headers: incoming.headers, body, text };
    Object.assign(request, { at: performance.now(), inFlight: ++service.inFlight });
    request.number = service.requests.push(request);
    request.repeat = service.requests.filter((earlier) => earlier.text === text).length;
    let answer = await service.respond(request);
    if (typeof answer === "string") answer = { json: (request.path.includes("/chat/") ? completion : message)(answer) };
    if (answer.delayMs) await sleep(answer.delayMs);
    service.inFlight--;
    if (answer.reset) incoming.socket.destroy();
    if (answer.reset || answer.hang) return;
    response.writeHead(answer.status ?? 200, { "content-type": "application/json", ...answer.headers });
    response.end(answer.raw ?? JSON.stringify(answer.json));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  service.url = `http://127.0.0.1:${server.address().port}`;
  service.close = () => server.close().closeAllConnections();
  onTestFinished(service.close);
  return service;
}

/** Message Batches over `reply(text)`, which gives a reply's text or a whole result. Batches end when `ready` is true. */
export async function startBatchService(reply) {
  const state = { batches: [], ready: true, afterCreate: undefined };
  const describe = ({ id, requests, createdAt }) => ({
    id,
    type: "message_batch",
    processing_status: state.ready ? "ended" : "in_progress",
    request_counts: { processing: state.ready ? 0 : requests.length, succeeded: state.ready ? requests.length : 0 },
    created_at: createdAt,
    results_url: state.ready ? `${service.url}/v1/messages/batches/${id}/results` : null,
  });
  const resultLine = ({ custom_id, params }) => {
    const given = reply(params.messages[0].content);
    return JSON.stringify({
      custom_id,
      result: typeof given === "string" ? { type: "succeeded", message: message(given) } : given,
    });
  };
  const service = await startService(({ method, path, body, text }) => {
    if (path === "/v1/messages") return reply(text);
    if (method === "POST") {
      state.batches.push({ id: `msgbatch_${state.batches.length + 1}`, ...body, createdAt: new Date().toISOString() });
      return state.afterCreate?.() ?? { json: describe(state.batches.at(-1)) };
    }
    const [id, results] = path.split("?")[0].split("/").slice(4);
    if (!id) return { json: { data: state.batches.map(describe), has_more: false } };
    const batch = state.batches.find((entry) => entry.id === id);
    if (!batch) return failure(404, { type: "not_found_error", message: "No such batch" });
    return results ? { raw: `${batch.requests.map(resultLine).reverse().join("\n")}\n` } : { json: describe(batch) };
  });
  return Object.assign(state, { service });
}
