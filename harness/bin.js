#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";

// Left alone, V8 lets the heap reach four times what is live, which a long run would feel.
setFlagsFromString("--heap-growing-percent=50");
try {
  new WebAssembly.Memory({ initial: 1 });
} catch {
  // Left to tsx, this would crash with the exit code of a failed gate.
  console.error(`marginbench needs WebAssembly, for which Node reserves more address space than \`ulimit -v\` allows here.
Lift that limit, or set NODE_OPTIONS=--disable-wasm-trap-handler.`);
  process.exit(2);
}
// There is no build step: tsx compiles the source as it loads. The user's own tsconfig must not steer it.
(await import("tsx/esm/api")).register({ tsconfig: false });
await import("./cli.ts");
