/** A loader hook that has the module's own source files read as ES modules. */
export async function resolve(specifier, context, nextResolve) {
  const resolved = await nextResolve(specifier, context);
  const isOwnSource = /^file:.*\.(ts|tsx)(\?|$)/.test(resolved.url) || specifier.endsWith("?esm");
  return isOwnSource ? { ...resolved, format: "module" } : resolved;
}
