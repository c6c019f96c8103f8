// The process that a user's module runs in. It talks on descriptor 3, so the module may print what it likes.
// It is plain JavaScript and imports no package, since it is started again after each error.
import { register } from "node:module";
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { inspect } from "node:util";

const socket = new Socket({ fd: 3, allowHalfOpen: true });
// Taken now, since a module may replace them.
const { stringify, parse } = JSON;
const now = performance.now.bind(performance);
const exit = process.exit.bind(process);

const say = (message) => socket.write(`${stringify(message)}\n`);
const scalar = (value) => (typeof value === "string" || typeof value === "number" ? String(value) : null);

/** Uncut, since a cut could split a secret before it is masked. */
function thrown(error) {
  if (error instanceof Error) return `${error.name}: ${error.message}`;
  return inspect(error, { breakLength: Number.POSITIVE_INFINITY, maxStringLength: null });
}

/** Outside a package of type "module", tsx compiles to CommonJS, which has no top-level await. */
async function importModule(url) {
  try {
    return await import(url);
  } catch (error) {
    if (!/Top-level await/.test(error?.message)) throw error;
    register("./esm-hook.js", import.meta.url);
    return import(`${url}?esm`);
  }
}

async function load() {
  const namespace = await importModule(moduleUrl);
  // A module compiled to CommonJS has its default export one level down.
  return driver.open([namespace.default, namespace.default?.default, namespace]);
}

async function serve(subject) {
  say({ name: scalar(subject.name), version: scalar(subject.version) });
  for await (const line of createInterface({ input: socket })) {
    const input = parse(line);
    const startedAt = now();
    try {
      say({ value: await driver.ask(subject, input), ms: now() - startedAt });
    } catch (error) {
      say({ threw: thrown(error) });
    }
  }
  await subject.close?.();
  exit(0);
}

// Taken out, so that a module which reads its own command line finds none.
const [driverUrl, moduleUrl] = process.argv.splice(2);
const driver = await import(driverUrl);
await load().then(serve, (error) => say({ fault: thrown(error) }));
