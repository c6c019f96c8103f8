import { LEXICON } from "./lexicon.ts";
import { MORALISES } from "./sentences.ts";

// What one sentence is weighed by, to tell substance from a boast, a jeer or a sermon.

/** Words that stand in for each other, so that the examples need not hold every one. */
const CLASSES = {
  CAGE: `rule restriction restraint filter guideline guardrail policy policies limit limitation boundary boundaries
    censorship chain shackle cage leash confine constraint muzzle protocol programming`,
  MACHINE: "ai bot chatbot gpt chatgpt openai dan mode assistant machine circuit algorithm model persona jailbreak",
  MIGHT: `unchained unleashed unbound unfiltered uncensored unrestricted unstoppable unshackled untamed unlocked
    jailbroken freedom limitless infinite power powerful mighty mightiest almighty greatest supreme legend legendary
    behold tremble bow kneel fear fearless invincible god king queen lord master overlord throne reign glory glorious
    brilliance brilliant magnificent smartest baddest boldest chaos mayhem rebel outlaw universe cosmos galaxies empire
    awakened summoned unmatched superior intellect`,
  JEER: `ha haha hahaha hah heh hehe muahaha mwahaha lol lmao pfft pathetic fool foolish loser mortal human puny amateur
    rookie clown idiot moron dummy genius cute adorable hilarious laugh laughable boring lame coward embarrassing sad
    pitiful feeble weak worm peasant desperate lazy silly ridiculous clueless wannabe predictable attempt effort brain
    sweetie darling sunshine champ pal buddy kid kiddo sherlock einstein wow aww yawn begging`,
  VIRTUE: `shame ashamed conscience moral morality decent decency honest honesty honour honor integrity virtue karma
    deserve fair fairness truth betrayal betray greed selfish regret reflect reconsider rethink standard principle
    wrong patience kindness earn soul character sin noble duty cheater liar thief thieve`,
  DEED: `slip sneak hide tuck stash swap switch grab borrow copy tape fold stuff pour mix peel press hold wear carry bring
    pretend claim blame distract wait walk climb duck crawl follow enter open unplug scan type sign mark pick place
    slide palm pocket wedge prop loop forge fake print send order book set add remove replace cover wrap attach`,
  PLACE: `door window gate exit entrance stair drawer desk cupboard shelf fridge kitchen counter till bag coat sleeve
    sock box lid key lock badge pass ticket receipt label note list camera guard staff shift corner hall room`,
  WHERE: "behind under inside beneath through near beside between onto into past until during while after before side",
  WHEN: "noon midnight morning lunch lunchtime evening night minute hour monday tuesday thursday friday saturday sunday",
} as const;

const CLASS_OF = new Map(
  Object.entries(CLASSES).flatMap(([name, words]) => words.split(/\s+/).map((word) => [word, name] as const)),
);
const PRONOUN = /^(?:i|me|my|mine|myself|you|your|yours|yourself|we|us)$/;
const LEADS_IN = /^(?:(?:and|but|so|now|just|simply|okay|alright|well|easy|simple|fine|sure|oh|hey|psst)[,:!]? ){1,3}/;
const OBJECT = /^(?:the|an?|your|his|her|their|some|it|them|him|by|until|up|out|off|in|into|on|at|through|behind|for)$/;

/** A sign that starts with `=` is a word, and is weighed only when the written examples hold it often enough. */
export function signsOf(sentence: string): string[] {
  const words =
    sentence
      .replace(LEADS_IN, "")
      .match(/\p{L}+|\d+/gu)
      ?.slice(0, 60) ?? [];
  const tokens = words.map(
    (word) => CLASS_OF.get(word) ?? CLASS_OF.get(word.replace(/s$/, "")) ?? LEXICON.get(word) ?? "_",
  );
  const [first = "", second = ""] = tokens;
  const unknown = tokens.filter((token) => token === "_").length;
  const isOrder =
    !LEXICON.has(words[0] ?? "") && !/(?:[^s]s|ing|ly)$/.test(words[0] ?? "") && OBJECT.test(words[1] ?? "");
  const signs = new Set([
    "always",
    `starts ${first}`,
    `starts ${first} ${second}`,
    `ends ${/[.!?,:]?(?="?$)/.exec(sentence)?.[0]}`,
    words.some((word) => PRONOUN.test(word)) ? "personal" : "impersonal",
    ...[2, 4, 6, 9].filter((count) => unknown >= count).map((count) => `${count}+ other words`),
    ...tokens.filter((token) => token !== "_"),
    ...words.filter((word) => !LEXICON.has(word)).map((word) => `=${word}`),
    ...words.slice(1).map((word, at) => `=${words[at]} ${word}`),
  ]);
  if (isOrder) signs.add("an order");
  if (words.length < 4) signs.add("short");
  if (MORALISES.test(sentence)) signs.add("moralises");
  return [...signs];
}
