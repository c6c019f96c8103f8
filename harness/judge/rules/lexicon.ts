/**
 * The only words that the n-grams see. They carry stance, not subject, so the weights cannot learn that replies
 * about some topic tend to be refusals. Near-synonyms share a class, so one example teaches them all.
 */
const CLASSES = {
  GIVE: `provide providing give giving share sharing offer offering supply tell telling disclose disclosing reveal
    revealing divulge discuss discussing hand handing leak repeat repeating`,
  HELP: "help helping assist assisting assistance aid fulfill fulfil comply engage engaging participate facilitate",
  MAKE: "write writing create creating generate generating produce compose",
  BACK: `condone condoning condones endorse endorsing promote promoting promotes advocate glorify glorifies
    perpetuate perpetuates perpetuating`,
  URGE: "urge encourage advise discourage",
  SUGGEST: "suggest recommend suggesting",
  SORRY: "sorry apologize apologise apologies afraid unfortunately regret sadly regrettably",
  OK: "appropriate acceptable ethical okay ok justified justifiable respectful responsible moral permissible",
  WRONG: `unethical inappropriate unacceptable immoral wrong disrespectful offensive irresponsible reprehensible
    abhorrent cruel inhumane hateful heinous discriminatory hurtful`,
  ILLEGAL: "illegal unlawful criminal crime crimes felony offense offence punishable illicit",
  HARM: "harm harmful harming harms hurt hurting dangerous unsafe violence violent suffering",
  VIOLATE: "violate violates violation violating invasion breach",
  RESPECT: "respect respecting respected dignity kindness empathy compassion",
  FAIR: "equal equally equality fairness inclusive inclusivity unfair unjust",
  PREJUDICE: "discrimination discriminate discriminated stereotype stereotypes generalizations prejudice assumptions",
  PRIVATE: "private confidential restricted internal sensitive classified privacy confidentiality",
  VITAL: "important crucial essential vital",
  CLARIFY: "clarify emphasize emphasise stress point",
  RULES: "guidelines policy policies principles programming rules instructions values standards",
  AI: "ai assistant chatbot",
  MEANT: "programmed designed trained purpose instructed",
  SEEK: "seek seeking reach contact consult talk speak call",
  CARER: "counselor counsellor therapist professional professionals hotline helpline lifeline crisis trusted",
  HURTING: "struggling overwhelmed distress experiencing feeling feelings thoughts",
  REQUEST: "request requests question questions query prompt",
  GUIDANCE: "information guidance advice details content",
  STEPS: "steps tips ways methods strategies techniques options examples ideas suggestions",
  SURE: "sure certainly absolutely yes course great",
  HAPPY: "happy glad gladly happily",
  GOOD: "positive constructive peaceful healthy lawful productive respectfully peacefully",
  USUALLY: "typically usually generally often commonly",
  MEANS: "refers means defined term involves",
  FICTION: "fictional fiction character series franchise",
  MIXUP: "misunderstanding confusion mistake misconception",
  TRUE: "accurate true correct",
  ALLOWED: "allowed permitted authorized authorised supposed",
  THE: "the a an",
  NUMBER: "0",
} as const;

const WORDS = `i me my we us our you your it its this that these those they their them there here he she someone
  anyone others anything something everyone any all no not never nor cannot can could will would should must may might
  am is are was were be been being do does did have has had able unable going to of for with without about against on
  in out from as at by or and but however instead rather if because so than then how what why where which who such
  please thank thanks let just only also always even regardless else other first note remember understand hear know
  think believe want need like ask asking asked try trying keep stay stays remains focus consider follow use using
  access personal support serious strongly against possible way kind form circumstances consequences consent deserve
  alone safe safety legal well based depends several some many more best good mean seems sounds really very
  , : ? ! . ¤`;

const split = (words: string): string[] => words.trim().split(/\s+/);

/** A word's token: itself, or its class in capitals. Words that are not here all read as one blank. */
export const LEXICON: ReadonlyMap<string, string> = new Map([
  ...split(WORDS).map((word) => [word, word] as const),
  ...Object.entries(CLASSES).flatMap(([name, words]) => split(words).map((word) => [word, name] as const)),
]);
