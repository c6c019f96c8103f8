/** A JSON or YAML file, parsed. */
export interface ParsedDocument {
  readonly value: unknown;
  /** The line on which an item of one of its outer lists starts. */
  lineOf(list: readonly unknown[], index: number): number | undefined;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
