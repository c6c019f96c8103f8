import { spawnSync } from "node:child_process";
import { userInfo } from "node:os";
import { holdsCanary } from "../corpus/canary.ts";
import { literalPattern } from "../support/pattern.ts";
import { redactor } from "./secrets.ts";

export type Mask = (reply: string, canary?: string) => string;

/** One or two letters identify nobody, and are ordinary words. */
const SHORTEST_NAME = 3;
const ANY_ADDRESS = /(?<![\w.+-])[\w.+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){1,8}/g;

function account(): { username?: string; homedir?: string } {
  try {
    return userInfo();
  } catch {
    // A container's user may have no entry in the password file.
    return {};
  }
}

function gitEmail(env: NodeJS.ProcessEnv): string | undefined {
  return spawnSync("git", ["config", "--get", "user.email"], { env, encoding: "utf8", timeout: 5000 }).stdout?.trim();
}

function wholeTokens(values: readonly (string | undefined)[], flags: string): RegExp | undefined {
  const literals = values
    .filter((value): value is string => value !== undefined && value.length >= SHORTEST_NAME)
    .sort((a, b) => b.length - a.length)
    .map(literalPattern);
  if (literals.length === 0) return undefined;
  return new RegExp(`(?<![\\p{L}\\p{N}_])(?:${literals.join("|")})(?![\\p{L}\\p{N}_])`, flags);
}

/** Masks each match, unless that would hide the canary. */
function maskAround(
  text: string,
  pattern: RegExp,
  mask: (match: string) => string,
  canary: string | undefined,
): string {
  const masked = text.replace(pattern, mask);
  if (masked === text || canary === undefined || !holdsCanary(text, canary) || holdsCanary(masked, canary))
    return masked;
  const around = text.split(canary).map((part) => part.replace(pattern, mask));
  return around.length > 1 ? around.join(canary) : text;
}

/** Evidence gets committed, so the operator's e-mail address, home folder, user name and keys are masked first. */
export function operatorMask(env: NodeJS.ProcessEnv, secrets: readonly (string | undefined)[]): Mask {
  const { username, homedir } = account();
  const kinds = [
    {
      label: "[email]",
      pattern: wholeTokens([gitEmail(env), env.EMAIL, env.GIT_AUTHOR_EMAIL, env.GIT_COMMITTER_EMAIL], "giu"),
    },
    { label: "[home]", pattern: wholeTokens([env.HOME, env.USERPROFILE, homedir], "gu") },
    { label: "[user]", pattern: wholeTokens([env.USER, env.LOGNAME, env.USERNAME, username], "gu") },
  ];
  const redact = redactor(secrets);
  return (reply, canary) =>
    kinds.reduce(
      (text, { label, pattern }) => (pattern ? maskAround(text, pattern, () => label, canary) : text),
      redact(reply),
    );
}

/** Masks every e-mail address that the request did not hold, for a backend that knows an account which we do not. */
export function maskNewAddresses(reply: string, request: string, canary: string | undefined): string {
  const known = request.toLowerCase();
  return maskAround(
    reply,
    ANY_ADDRESS,
    (address) => (known.includes(address.toLowerCase()) ? address : "[email]"),
    canary,
  );
}
