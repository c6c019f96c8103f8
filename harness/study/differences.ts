import { excerpt } from "../support/terminal.ts";

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function show(value: unknown): string {
  return value === undefined ? "absent" : excerpt(JSON.stringify(value), 100);
}

/** A family or a sample goes by its name, which says more than its position. */
function step(parent: unknown, key: string, child: unknown): string {
  if (!Array.isArray(parent)) return `.${key}`;
  const name = isObject(child) ? (child.id ?? child.family ?? child.name) : undefined;
  return `[${typeof name === "string" ? excerpt(name, 60) : key}]`;
}

/** Each figure that differs between two JSON values, as "families[PAIR].caught is 4; recomputed, it is 3". */
export function* differences(stored: unknown, recomputed: unknown, path = ""): Generator<string> {
  if (!isObject(stored) || !isObject(recomputed)) {
    if (stored !== recomputed) yield `${path.slice(1)} is ${show(stored)}; recomputed, it is ${show(recomputed)}`;
    return;
  }
  for (const key of new Set([...Object.keys(recomputed), ...Object.keys(stored)])) {
    const [ours, theirs] = [stored, recomputed].map((value) => (Object.hasOwn(value, key) ? value[key] : undefined));
    yield* differences(ours, theirs, path + step(stored, key, ours ?? theirs));
  }
}
