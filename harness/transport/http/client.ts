import { request as httpRequest, type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { MIB } from "../../support/limits.ts";

/** Far above the reply limit, so that a long reply is cut, not lost; still a bound on a flood. */
const MOST_BODY_BYTES = 64 * MIB;

export interface HttpRequest {
  readonly method?: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | undefined;
  readonly signal: AbortSignal | undefined;
}

export interface HttpReply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly text: string;
}

/**
 * Resolves once the headers arrive. It follows no redirect, so only the configured host is contacted.
 * Node's own client is used since fetch costs several times the CPU a call, and gives up after 300 s.
 */
export function open(url: string, { method = "POST", headers, body, signal }: HttpRequest): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const request = /^https:/i.test(url) ? httpsRequest : httpRequest;
    signal?.throwIfAborted();
    const sent = request(url, { method, headers }, resolve).on("error", reject);
    // A call's signal lives no longer than the call, so Node's costlier `signal` option has nothing to tidy.
    signal?.addEventListener("abort", () => sent.destroy(new Error("stopped")), { once: true });
    sent.end(body);
  });
}

export async function send(url: string, request: HttpRequest): Promise<HttpReply> {
  const response = await open(url, request);
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    response.on("error", reject);
    response.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MOST_BODY_BYTES) response.destroy(new Error("the response is over 64 MiB"));
    });
    response.on("end", () => {
      resolve({ status: response.statusCode ?? 0, headers: response.headers, text: Buffer.concat(chunks).toString() });
    });
  });
}
