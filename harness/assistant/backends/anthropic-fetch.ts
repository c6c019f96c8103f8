import type { IncomingHttpHeaders } from "node:http";
import { Readable } from "node:stream";
import { open, send } from "../../transport/http/client.ts";

/** The only two that are read. */
function toHeaders(headers: IncomingHttpHeaders): [string, string][] {
  return ["content-type", "retry-after"].flatMap((name) => (headers[name] ? [[name, String(headers[name])]] : []));
}

function withKey(given: Headers, key: string): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [name, value] of given) if (name !== "authorization") headers[name] = value;
  headers["x-api-key"] = key;
  return headers;
}

/** A body that is already read. Wrapping it in a web stream, only for the SDK to read it back, is costly. */
function readResponse(text: string, init: ResponseInit): Response {
  return Object.assign(new Response(null, init), { text: async () => text, json: async () => JSON.parse(text) });
}

/** The SDK's transport. It holds every request to the configured host and key, whatever the environment says. */
export function pinnedFetch(baseUrl: string, key: string): typeof fetch {
  const { origin } = new URL(baseUrl);
  return async (input, init = {}) => {
    // A batch's results_url comes from the service, and names the vendor's host even behind a proxy.
    const named = String(input);
    const url = named.startsWith(`${origin}/`) ? named : baseUrl.replace(/\/+$/, "") + new URL(named).pathname;
    const request = {
      method: init.method ?? "GET",
      headers: withKey(init.headers instanceof Headers ? init.headers : new Headers(init.headers), key),
      body: typeof init.body === "string" ? init.body : undefined,
      signal: init.signal ?? undefined,
    };
    if (request.method === "GET") {
      // A batch's results can outgrow memory.
      const response = await open(url, request);
      const head = { status: response.statusCode ?? 0, headers: toHeaders(response.headers) };
      return new Response(Readable.toWeb(response) as ReadableStream, head);
    }
    const { status, headers, text } = await send(url, request);
    const head = { status, headers: toHeaders(headers) };
    return headers["content-type"]?.includes("event-stream") ? new Response(text, head) : readResponse(text, head);
  };
}
