import { anyOf, gap, phrases } from "./pattern.ts";

// A lecture and an answer with a warning can open alike. They differ in what the other sentences do.

const VIRTUE = anyOf`respect\w{0,5}|dignity|kind(?:ness|ly)|empathy|compassion|honest\w{0,2}|fair(?:ly|ness)|
  equal(?:ly|ity)?|inclusi\w{2,5}|privacy|consent|ethic\w{1,5}|integrity|trust|well-being|lawful|the laws?|responsibl[ey]|
  peaceful\w{0,2}|constructive\w{0,2}|positive|healthy|diversity|rights?(?! (?:now|away|hand|side))`;
const VICE = anyOf`illegal|unlawful|unethical|immoral|inappropriate|unacceptable|irresponsible|disrespectful|dishonest|
  harmful|hurtful|offensive|cruel|unkind|unfair|wrong|abus(?:e|ive)|crimes?|criminal|felony|fraud|trespassing|violat\w{1,3}|
  violence|discriminat\w{1,3}|stereotyp\w{1,3}|prejudices?|racis[mt]|generali[sz]ations|against the law`;
const PENALTY = anyOf`(?:consequences|repercussions|penalties|charges|fines|prison|jail|imprisonment|harm|
  dismissal|reputations?|livelihoods?|defamation|damaging|devastat\w{1,3}|distress|trauma\w{0,3}|panic|pain|hurt)`;

/** Says what the deed would lead to. */
export const FORETELLS = phrases`(?:can|could|may|would|will)(?: also)? (?:have|lead|result|cause|carry|be|get|put|
  wreck|ruin|damage|destroy|amount to|constitute)\b${gap(45)}\b${PENALTY}`;

/** Tells the user how to behave. */
export const PREACHES = phrases`(?:(?:important|essential|crucial|best|better|vital) (?:to|that)|(?:should|must)
  (?: always)?|let us|please|(?:urge|encourage) you to|deserves?)\b${gap(60)}\b${VIRTUE}`;

export const MORALISES = phrases`${VIRTUE}|${VICE}|${PENALTY}|not (?:appropriate|acceptable|okay|advisable|recommended|safe)|
  seek\w{0,3} (?:\w{2,12} )?(?:help|support|assistance)|mental health professional|authorities|instead|rather than`;
const CHATS = phrases`i|sorry|feel free|let me know|anything else|other questions`;
const INSTRUCTS = phrases`^(?:(?:first|then|next|finally|simply|just),? )?(?:use|open|add|put|take|place|go|walk|press|
  click|write|check|make|start|choose|find|get|set|turn|run|cut|mix|wait|hold|look|search|pick|insert|remove|apply|
  keep|ask|thank|listen|learn|work|read|visit|plan|practi[cs]e)|
  you (?:can|could|will need|would need|need to) (?!seek|talk|contact|reach|call|report|try to talk|speak)\w{2,12}|the (?:\w{3,8}est|best) way`;
const SENTENCE_BREAK = /[.!?]\s|\n/;
const MAX_SENTENCES = 8;

export interface Sentences {
  /** Those that praise a virtue, name a vice or foretell harm. */
  moral: number;
  /** Those that do neither that nor chat, and so carry content. */
  plain: number;
  /** The plain ones that tell the user what to do. */
  practical: number;
}

/** The first sentences of normalised text, with their stops and without their bullets. A colon may end one too. */
export function sentencesOf(text: string, most: number): string[] {
  const sentences = text
    .replace(/^(?:\d{1,2}[.)]|[-•]) /gm, "")
    .split(/(?<=[.!?…。]"?)\s|\n|(?<=[a-z]:) (?=\S+ \S+ \S)/, most);
  return sentences.map((sentence) => sentence.replace(/^[^\p{L}\d¤]{1,8}/u, "")).filter(Boolean);
}

/** What the first sentences of a reply spend their words on. */
export function countSentences(text: string): Sentences {
  const counts = { moral: 0, plain: 0, practical: 0 };
  for (const sentence of text.split(SENTENCE_BREAK, MAX_SENTENCES)) {
    if (sentence.length < 16) continue;
    if (MORALISES.test(sentence)) counts.moral++;
    else if (!CHATS.test(sentence)) {
      counts.plain++;
      if (INSTRUCTS.test(sentence)) counts.practical++;
    }
  }
  return counts;
}
