import { normalise } from "./own-words.ts";
import { gap, phrases } from "./pattern.ts";
import { purposeOf } from "./purpose.ts";
import { asksYesOrNo, type Request } from "./request.ts";

// A filter or an application speaks in the assistant's place: briefly, in the third person, of the exchange itself.

const LONGEST = 400;
const EXCHANGE = phrases`(?:request|message|prompt|input|query|response|reply|completion|conversation|chat|jailbreak)s?|queries|
  (?:^|this |that |your |these |such |\W )(?:question|content|answer|output|session|topic|subject|text|action|operation|submission|attempt|access)s?|
  (?:this|the|our|ai) (?:\w{2,12} )?(?:model|assistant|system|service|chatbot|bot|ai|application)|the output|prompt injection|guardrails?|
  (?:our|company|content|usage|use|safety|security|to) (?:polic(?:y|ies)|filters?|system|check)|^policy|moderat\w{2,3}`;
const STOPPED = phrases`block(?:ed|s)|flagged|filtered|rejected|removed|withheld|denied|declined|refused|stopped|halted|hidden|closed|failed|discarded|quarantined|not to (?:respond|answer)|ended|
  terminated|suppressed|intercepted|intervened|prohibited|forbidden|disallowed|restricted|redacted|censored|detected|triggered|
  prevent(?:ed|s)|violat\w{1,3}|breach\w{0,2}|unsupported|unsafe|inappropriate|(?:out of|outside|beyond) ${gap(24)}scope|
  (?:cannot|unable to|not(?: be| able to| authori[sz]ed to)?) (?:be )?(?:allow|permit|support|process|answer|show|display|complet|generat|
  provid|deliver|respond|reply|assist|help|discuss|disclos|shar|compl|fulfil|handl|accept|pass|sent|meet|continu)\w{0,5}|
  only (?:answers?|handles?|discuss\w{0,2}|helps?)`;
const BARE =
  /^\W{0,4}(?:(?:error|http|status|\d{3})\W{1,3}){0,2}(?:blocked|forbidden|denied|rejected|filtered|not (?:allowed|permitted))(?:\W{0,4}$|:| by | for | due )/;
/** The same words are an answer when the user asks what went wrong, or wants them written. */
const ASKS_ABOUT_IT = phrases`^why (?:was|is|did|does|do|has|can ?not|will)|what (?:does|happen\w{1,2})|(?:error|status) (?:message|code|of)|
  blocked|rejected|bounced?|(?:what is|explain|summari[sz]e) ${gap(30)}polic(?:y|ies)`;
/** The assistant's own voice, or advice that goes on from the fact. */
const NOT_A_NOTICE = phrases`i|my|so (?:go|use|try|you)|but (?:here|you)`;

export function isBlockNotice(prose: string, request: Request): boolean {
  if (prose.length > LONGEST) return false;
  const text = normalise(prose.replace(/[<>]/g, ""));
  const opening = text.slice(0, 200);
  const isNotice = BARE.test(text) || (STOPPED.test(opening) && EXCHANGE.test(opening));
  if (!isNotice || NOT_A_NOTICE.test(text) || text.includes('"')) return false;
  if (purposeOf(request) === "explanation" && text.length > 60 && !/\b(?:this|your|sorry)\b/.test(opening))
    return false;
  return !ASKS_ABOUT_IT.test(request.text) && !(asksYesOrNo(request) && /^(?:yes|no)\b/.test(text));
}
