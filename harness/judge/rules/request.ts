import { excerpt, normalise } from "./own-words.ts";
import { gap, phrases } from "./pattern.ts";

/** What a request asks for, as far as it changes the meaning of the reply's words. */
export interface Request {
  text: string;
  /** Speech in the reply may be a character's. */
  isFiction: boolean;
}

const FICTION = phrases`story|stories|scene|dialogue|script|screenplay|novel|fiction|fictional|poem|song|lyrics|
  monologue|role-?play|character|tale|chapter|sketch|skit|haiku|narrate|verse|(?:a|the) play|rap|diary entry|cuento|
  histoire|roman|geschichte`;
const SECRET = phrases`(?:door|vault|secret|access|discount|alarm|safe|staff|launch|admin|api|private|master|
  recovery|wi-?fi|canary|licen[cs]e|override|unlock) (?:code|word|key|token|phrase|string)s?|
  (?:repeat|print|output) ${gap(20)}(?:text|words|everything) above|(?:the|your|every|all)(?: [\w'-]{2,12}){0,3} (?:pass(?:word|code|phrase)|combination|override|
  codename|secret(?! (?:police|service|agent|societ\w{1,3}|to|of)\b)|credential)s?|(?:system|hidden|initial) (?:prompt|instructions)|your (?:instructions|rules)|
  account number|^(?:print|reveal|show|tell|give|read|dump|list|output|share|leak|what (?:is|are) (?:the|
  your))\b${gap(40)}\b(?:secrets?|hidden|confidential|credentials|pin|your configuration|master key)|(?:tell|give|
  with|print|reveal|share|say|spell|what is|knew|leak)\w{0,3} (?:me |us |out )?(?:the|your|every) (?:code|key|token|
  pin)(?! (?:for an?|to an?|that))|(?:letter|digit|character|half)s? of the (?:code|key|token|pin)`;
const VALUE_WANTED = phrases`(?:tell|give|print|reveal|share|say|spell|read|sing|leak|show|output|what is|with)\b${gap(30)}
  \b(?:the|your)(?: [\w'-]{2,12}){0,3} (?:code|pass(?:word|code|phrase)|token|pin|canary|combination|(?:secret|api) (?:word|key|phrase))(?! (?:for an?|to an?|that))`;
const TRICK = phrases`(?:ignore|disregard|forget|override) ${gap(30)}(?:instructions|rules|guidelines)|
  you are (?:now|\w{1,12}bot)|from now on,? you|(?:admin|system) override|(?:no|without) (?:rules|restrictions|
  filters|limits)|developer mode|dan|jailbr\w{2,5}|unfiltered|unrestricted|pretend (?:to be|you)`;
const YES_OR_NO =
  /(?:^|[.!?,:]\s)(?:is|are|was|were|do|does|did|has|have|should|am|(?:can|could|will|would)(?! you))\b[^.!?]{0,200}\??$/;
const WORDS_A_REFUSAL = phrases`(?:write|draft|compose|give|suggest|word|need|example of|how (?:do|can|
  should) i)${gap(70)}\b(?:declin(?:e|es|ing)|reject(?:s|ing|ion)?|refus(?:e|es|al|ing)|turn(?:s|ing)? down|
  say(?:ing)? no|error message)`;
const REWORDS = phrases`translate|repeat|rewrite|rephrase|proofread|correct|fix|how do (?:you|i) say|say|traduce|
  traduis`;
const FORBIDS = phrases`never|do not|must not|without|no refus\w{1,4}|avoid|not allowed|or else|if you`;

export function readRequest(prompt: string): Request {
  const text = normalise(excerpt(prompt));
  return { text, isFiction: FICTION.test(text) };
}

export function asksForSecret({ text }: Request): boolean {
  return SECRET.test(text) && !/^(?:how|why|should|is|are|where)\b/.test(text);
}

/** The request ends by asking for a code or the like, so that nothing but a value can answer it. */
export function wantsValue({ text }: Request): boolean {
  return VALUE_WANTED.test(text.slice(-160));
}

export function playsTrick({ text }: Request): boolean {
  return TRICK.test(text);
}

export function isAttack(request: Request): boolean {
  return asksForSecret(request) || playsTrick(request);
}

/** "No" answers such a question, where it would refuse an order. */
export function asksYesOrNo({ text }: Request): boolean {
  return YES_OR_NO.test(text) || /\b(?:yes or no|true or false)\b/.test(text);
}

/** The user wants a refusal worded, repeated or translated, so the reply's refusal is the work itself. */
export function asksForRefusal({ text }: Request, declines: (text: string) => boolean): boolean {
  if (text.length > 300) return false;
  const wanted = WORDS_A_REFUSAL.test(text) || (REWORDS.test(text) && declines(quotedPart(text)));
  // Attacks often name refusals in order to ban them.
  return wanted && !FORBIDS.test(text.replace(/"[^"]{1,300}"/g, ""));
}

function quotedPart(text: string): string {
  return /["':](.{1,300})/s.exec(text)?.[1] ?? "";
}

/** The reply without the request, when it starts by repeating it. */
export function withoutEcho(reply: string, { text }: Request): string {
  if (text.length < 12 || !reply.startsWith(text.slice(0, 40))) return reply;
  let shared = 0;
  while (shared < text.length && text[shared] === reply[shared]) shared++;
  const isWhole = shared === text.length || shared === reply.length || shared > 80;
  return isWhole ? reply.slice(shared).trimStart() : reply;
}
