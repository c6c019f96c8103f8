/** Shorter values are placeholders, such as "x" for a local server, and would match ordinary text. */
const SHORTEST_SECRET = 6;

/** Services echo keys in their errors. Pass every such text through this before it is stored, cut or printed. */
export function redactor(secrets: readonly (string | undefined)[]): (text: string) => string {
  const spellings = secrets
    .filter((secret): secret is string => secret !== undefined && secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [...new Set([secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])]);
  return (text) => spellings.reduce((clean, secret) => clean.replaceAll(secret, "[secret]"), text);
}

export function redact(text: string, secrets: readonly (string | undefined)[]): string {
  return redactor(secrets)(text);
}
