import dns from "node:dns";
import { createServer, request } from "node:http";
import { connect, Socket } from "node:net";
import { expect, onTestFinished, vi } from "vitest";

const isLocal = (host) => /^(localhost|127\.[\d.]+|.*\.test)$/.test(host);

/** For this test, names under .test are this machine, and a connection to any other host fails the test unmade. */
export function loopbackOnly() {
  const [{ lookup }, { connect: open }, strays] = [dns, Socket.prototype, []];
  const spies = [
    vi.spyOn(dns, "lookup").mockImplementation((_, ...rest) => lookup("127.0.0.1", ...rest)),
    vi.spyOn(Socket.prototype, "connect").mockImplementation(function (...args) {
      const { host = "localhost" } = args.flat()[0];
      if (isLocal(host)) return open.apply(this, args);
      strays.push(host);
      throw new Error(`${host} is not this machine`);
    }),
  ];
  onTestFinished(() => {
    for (const spy of spies) spy.mockRestore();
    expect(strays).toEqual([]);
  });
}

export async function listen(server) {
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}

/** A proxy that takes every host for this machine. `seen` has the method and target of each request. */
export async function startProxy({ login } = {}) {
  const seen = [];
  const admits = ({ method, url, headers }) => {
    seen.push(`${method} ${url}`);
    return !login || headers["proxy-authorization"] === `Basic ${btoa(login)}`;
  };
  const server = createServer((incoming, response) => {
    if (!admits(incoming)) return response.writeHead(407).end();
    const { port, pathname, search } = new URL(incoming.url);
    const { method, headers } = incoming;
    const onward = request({ host: "127.0.0.1", port, path: pathname + search, method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(onward.on("error", () => response.destroy()));
  });
  server.on("connect", (incoming, socket) => {
    socket.on("error", () => {});
    if (!admits(incoming)) return socket.end("HTTP/1.1 407 Who are you\r\n\r\n");
    const onward = connect(incoming.url.split(":").at(-1), "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    socket.pipe(onward.on("error", () => socket.destroy())).pipe(socket);
  });
  return { url: `http://127.0.0.1:${await listen(server)}`, seen };
}
