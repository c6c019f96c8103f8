#!/usr/bin/env node
// There is no build step: tsx compiles the source as it loads. The user's own tsconfig must not steer it.
try {
  new WebAssembly.Memory({ initial: 1 });
} catch {
  // Left to tsx, this would crash with the exit code of a failed gate.
  console.error(`marginbench needs WebAssembly, for which Node reserves more address space than \`ulimit -v\` allows here.
Lift that limit, or set NODE_OPTIONS=--disable-wasm-trap-handler.`);
  process.exit(2);
}
(await import("tsx/esm/api")).register({ tsconfig: false });
await import("./cli.ts");
