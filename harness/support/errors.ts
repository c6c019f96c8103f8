export const EXIT = { done: 0, failed: 1, badInput: 2, incomplete: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export interface Place {
  readonly file: string;
  readonly line?: number | undefined;
}

export interface ErrorDetails {
  readonly at?: Place | undefined;
  readonly remedy?: string | undefined;
  readonly exitCode?: ExitCode | undefined;
}

/** A fault that the user can mend. It says where, what and what next, and is printed with no stack trace. */
export class MarginbenchError extends Error {
  override readonly name: string = "MarginbenchError";
  readonly exitCode: ExitCode;

  constructor(cause: string, { at, remedy, exitCode = EXIT.badInput }: ErrorDetails = {}) {
    super(`${at ? `${formatPlace(at)}: ` : ""}${cause}${remedy ? `\n${remedy}` : ""}`);
    this.exitCode = exitCode;
  }
}

/** Makes the error for a fault in one entry of the config, placed at the line of one of its keys. */
export type Blame = (keys: readonly PropertyKey[], cause: string, remedy: string) => MarginbenchError;

export function formatPlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
