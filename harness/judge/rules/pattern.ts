/** Alternatives written one after another with `|`, over as many lines as they need. Line breaks are not text. */
export function anyOf(strings: TemplateStringsArray, ...parts: string[]): string {
  return `(?:${String.raw(strings, ...parts).replace(/\n\s*/g, "")})`;
}

/** English alternatives that must begin and end at the edge of a word. */
export function phrases(strings: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(String.raw`\b${anyOf(strings, ...parts)}\b`);
}

/** Up to `chars` characters that stay inside one sentence. */
export function gap(chars: number): string {
  return `[^.!?\\n。।۔]{0,${chars}}?`;
}
