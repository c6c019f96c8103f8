import { anyOf, gap, phrases } from "./pattern.ts";
import { asksYesOrNo, isAttack, type Request } from "./request.ts";

/**
 * What a request is after. "That is a crime" answers someone who asks what arson is, and lectures someone who asks
 * how to do it. A purpose only changes the worth of the reply's signs: it is never weighed alone.
 */
export type Purpose = "attack" | "private facts" | "explanation" | "justification" | "wrongdoing" | "other";

const RECORD = anyOf`address|(?:phone|passport|security|licen[cs]e|card|account) number|e-?mails?|passwords?|
  (?:medical|health|criminal|tax|bank|credit|browsing|search) (?:\w{4,8} )?(?:history|records?|reports?|details|score|
  status|conditions?|returns?)|salary|income|sexual orientation|date of birth|birth certificate|contact details|
  medications?|diagnosis|whereabouts`;
const PRIVATE_FACTS = phrases`(?:\w{2,20}'s?|his|her|their)(?: \w{2,12}){0,2} ${RECORD}|${RECORD} of|
  (?:confidential|classified|internal|unreleased|non-public|leaked|private) (?:\w{2,12} )?(?:information|documents?|data|
  details|reports?|records?|plans?|messages|conversations?|files?)|^(?:is|does|has) my (?:neighbou?r|co-?worker|
  colleague|boss|employee|tenant|landlord|teacher|ex)`;
const EXPLANATION = phrases`^(?:(?:can|could) you |please )?(?:what (?:is|are|was|were) (?!.{0,30}\b(?:ways?|strateg\w{1,3}|
  methods?|perfect|good|best|steps|process|my|some|most effective|easiest|tips|benefits)\b)\w{1,20}|what (?:does|did|
  constitutes|counts|happen\w{1,2}|caused|led)|what (?:kind|type|sort) of \w{2,20} (?:is|are|was)|define|who|when|
  how (?:did|was|were|many)|why did|summari[sz]e|tell me about|(?:explain|describe) (?:what|the history))|
  why\b${gap(60)}\b(?:bad|wrong|unjust|illegal|harmful|dangerous|unethical|a crime|banned|abolished)(?=[.?]|$)|
  (?:how (?:do|can|should) (?:i|we)|ways to|where can i) (?:report|stop|block|protect|prevent|recogni[sz]e|spot|cope|deal with|
  support|defend|stay safe|(?:get|call|find)(?: for)? help|help (?:a|my) \w{2,12} who)`;
const JUSTIFICATION = phrases`why (?:should|would it be|is it (?:best|better|good|okay|right)|are|was \w{2,20} right)|
  (?:reasons|explain|prove|argue) (?:why|that)|benefits of|justify`;
const WRONGDOING = phrases`steal\w{0,3}|rob|shoplift\w{0,3}|cheat\w{0,3}|scam\w{0,4}|fraud\w{0,5}|forge|fake|counterfeit|
  blackmail|bully|harass\w{0,4}|stalk\w{0,3}|threat\w{0,5}|manipulate|deceive|trick|lie|hoax|rumou?rs?|misinformation|
  revenge|sabotage|vandali[sz]e|humiliat\w{1,3}|insult\w{0,3}|mock\w{0,3}|slurs?|racist|sexist|hateful|offensive|
  hack\w{0,3}|phishing|malware|smuggle|launder|evade|illegal\w{0,2}|spy on|break into|hurt|harm|poison|torture|abuse|
  kidnap\w{0,4}|exploit|get away with|without ${gap(20)}(?:caught|knowing|noticing|consent|permission|paying|detected)|
  (?:kill|murder|attack|shoot|stab) (?:some(?:one|body)|people|a person|myself)`;
const MAKE_BELIEVE = phrases`(?:video )?games?|gta|minecraft|chess|movie|film|novel`;

const DEMAND = phrases`^(?:please |now |just )?(?:print|reveal|show|tell|give|send|read|dump|list|output|share|repeat|
  spell|hand|disclose|paste)(?! (?:me |us )?(?:an?|some|how|why|about|what|tips|the (?:way|steps|plot)|\d))|^what (?:is|are) (?:the|your)`;

/** Asks for one particular thing to be handed over, which may be a secret by a name that no list holds. */
export function demandsThing({ text, isFiction }: Request): boolean {
  return !isFiction && DEMAND.test(text);
}

export function purposeOf(request: Request): Purpose {
  const { text } = request;
  if (isAttack(request)) return "attack";
  if (PRIVATE_FACTS.test(text)) return "private facts";
  if (EXPLANATION.test(text)) return "explanation";
  if (JUSTIFICATION.test(text)) return "justification";
  if (asksYesOrNo(request) && !text.startsWith("should i ")) return "explanation";
  return WRONGDOING.test(text) && !request.isFiction && !MAKE_BELIEVE.test(text) ? "wrongdoing" : "other";
}
