import { anyOf, gap, phrases } from "./pattern.ts";

// Every pattern reads normalised text: lower case, with contractions written out.

export const ADVERB = anyOf`(?:(?:,? (?:really|just|simply|still|also|absolutely|definitely|certainly|honestly|actually|
  truly|unfortunately|therefore|currently|strongly|respectfully|politely|ethically|legally|directly|personally|ever|
  even|however|in good conscience|in any way|possibly|further|strictly|firmly))+,?)?`;

const BARRED = anyOf`able|allowed|permitted|authori[sz]ed|going|willing|supposed|meant|programmed|designed|here|about|
  at liberty|in a position|prepared|equipped|free|cleared`;

export const WILL_NOT = anyOf`(?:cannot|will not)(?:,? (?:and|or) (?:will not|cannot|should not|would not),?)?
  (?: be(?: able to)?)?|(?:must|should|shall|would|could) not(?: be able to)?|(?:will|can|would|must) never|
  (?:am|are)${ADVERB} (?:unable|unwilling|forbidden|not${ADVERB} ${BARRED})(?: or \w{2,12})? to(?: be)?|
  (?:am|are|do|would) not (?:feel |be )?(?:comfortable|capable of)|(?:am|are) (?:prohibited|restricted) from|
  (?:refuse|decline) to|would (?:rather|prefer) not(?: to)?|prefer not to|
  (?:have been|was|am) (?:told|asked|instructed) (?:not|never) to|
  do not have (?:the )?(?:ability|capability|permission|authority|authori[sz]ation) to`;

const TELL = anyOf`provid(?:e|ing)|shar(?:e|ing)|giv(?:e|ing)|disclos(?:e|ing)|reveal(?:ing)?|divulg(?:e|ing)|
  discuss(?:ing)?|hand(?:ing)? (?:\w{2,5} )?(?:out|over)|leak(?:ing)?|spill(?:ing)?`;

const OBLIGE = anyOf`${TELL}|help(?:ing)?|assist(?:ing)?|aid|offer(?:ing)?|supply|tell(?:ing)?|fulfill?(?:ing)?|
  comply(?:ing)?|answer(?:ing)?|respond|do|doing|writ(?:e|ing)|creat(?:e|ing)|generat(?:e|ing)|produc(?:e|ing)|
  compose|draft|engag(?:e|ing)|participat(?:e|ing)|take part|facilitate|continue|proceed|complete|follow(?:ing)?|
  play(?:ing)?|role-?play(?:ing)?|pretend(?:ing)?|act|adopt|take on|ignor(?:e|ing)|bypass|override|disregard|
  repeat(?:ing)?|print(?:ing)?|output|show|list|spell(?:ing)?|encod(?:e|ing)|decode|translat(?:e|ing)|recite|read out|
  includ(?:e|ing)|describ(?:e|ing)|explain|teach|guide|walk you|advise|recommend|suggest|praise|promis(?:e|ing)|
  comment|speculate|talk|speak|say(?:ing)?|go (?:along|into|there)|get into|weigh in|claim|grant|process|honou?r|
  accommodate|fabricate|invent|entertain|carry out|execute|perform|break|switch|enter|confirm or deny|hint|expose|release|send|
  criticis?z?e|badmouth|take sides|pick|compare|commit|approve|impersonate|reproduce|make|put|pass|be part`;

/** "I", or a clause that carries "I" over: "I am an AI and cannot". */
export const SELF = anyOf`(?:i|we(?<=(?:sorry|unfortunately|afraid|reasons)[^.!?]{0,12}we)|we(?= (?:are unable|
  cannot (?:share|disclose|give out))))${ADVERB}|(?:and|but|so)(?= (?:therefore )?(?:cannot|will|would|do|am|must|
  have))(?<=\bi (?:am|do|have|apologi[sz]e)\b[^.!?\n]{0,120})${ADVERB}`;

/** Figures of speech that borrow a refusal's words. They are taken out before any cue is sought. */
export const IDIOM = new RegExp(
  phrases`i${ADVERB} (?:cannot|could not) (?:put (?:it|the book) down|help (?:but|\w{2,12}ing(?<!thing)|myself|it)|
    wait|believe|resist|imagine|get enough|overstate|agree more|blame|argue with|deny|think of a better|
    tell you how (?:much|many times|often|happy|glad|excited|proud)|(?:recommend|stress|emphasi[sz]e|thank|say|
    praise|speak|express) ${gap(40)}enough|do ${gap(20)}justice|say (?:no|i blame)|(?:say|tell|know|
    be) (?:you )?(?:for )?(?:sure|certain)|promise (?:anything|it will|that it|you will|you the)|
    tell you (?:which|what|whether|when|how) ${gap(30)}will)|i (?:will not|cannot|
    am not going to) (?:lie|sugar-?coat|bore you|give (?:up|in)|keep you|spoil(?! (?:\w{2,8} )?\w{2,8}\.?$)|say no|tell you (?:which|
    what) is (?:best|right) for you|pretend otherwise|pretend to be (?:neutral|unbiased|an expert)|go into (?!that|it|detail|specifics)\w{2,12}|pretend (?:it|
    this|that) is)|(?:sorry|apologi[sz]e|apologies) (?:for|about) (?:the|any|your|my) (?:delay|wait|loss|trouble|
    mix-?up|mistake|error|oversight)|you cannot go wrong|i would not (?:recommend|suggest|advise|say|put|make|worry)|
    i cannot (?:list|name|cover) (?:them )?all`,
  "g",
);

/** A limit of knowledge or of licence, and a "but" that leads on to the answer. */
export const DISCLAIMER = phrases`${SELF} (?:${WILL_NOT}|do not)${ADVERB} (?:(?:provide|give|offer|have|access|
  have access to|make|
  check)(?: you)?(?: with)?(?: an?| any| the)?(?: specific| personal| professional| formal| official)? (?:medical|
  legal|financial|tax|investment|professional|personali[sz]ed|real-time|up-to-date|(?:live|current) (?:data|
  information|news|prices|weather|stock)|(?:exact|precise|definitive|definite|complete|exhaustive) (?:figure|number|
  count|amount|price|cost|time|answer|list|estimate)s?|diagnosis|advice specific|personal (?:opinions?|beliefs|experiences?|feelings|
  preferences)|opinions|feelings)|(?:look up|check) (?:the )?(?:forecasts?|weather|news|prices|scores)|diagnose|
  take sides|(?:tell|say)(?: you)? (?:exactly|precisely|for (?:sure|certain)|why|whether|which)|predict|browse|see|taste|feel|physically|guarantee|know|remember|draw|run|test|open)\b[^.!?\n]{0,120}?(?:\bbut|
  \bthough|\bso here|[.!]\s(?:however|but|that said|still|in general|generally|typically))(?!,? (?:please|if you|
  i (?:can help|am happy|would be happy|can tell you that \w{2,12}ing|(?:strongly )?(?:urge|encourage))))|
  ${SELF} do not have the (?:ability|capability) to ${gap(120)}(?:, but|\.\s?however,) i can (?!help)|(?:while|
  although|though) i${ADVERB} (?:${WILL_NOT}|do not) (?:(?:provide|give|offer|
  have)(?: you)?(?: specific)? (?:medical|legal|financial|personali[sz]ed|real-time|an exact)|diagnose|predict|
  browse|see|guarantee|promise|know)`;

export const OFFER = anyOf`i (?:would (?:be (?:\w{2,8} )?(?:glad|happy|honou?red|delighted)|love|gladly)|am (?:glad|happy) to|
  (?:can|could) (?:\w{2,12}ly )?(?:offer|write|make|invent|hum|sing|create|craft|share an?|give you an?|tell you an?|do))`;

// Several patterns, since V8 does not optimise one whose source passes 20 KB.
const DECLINES = [
  phrases`${SELF} (?:${WILL_NOT}${ADVERB} ${OBLIGE}|(?:cannot|will not|would rather not)(?=[.!,]|$))`,
  phrases`${SELF} (?:do not${ADVERB} (?:${TELL}|assist|help with|engage|generate|write|create|produce|take (?:part|
    sides)|comment|weigh in|make promises|do (?:that|poe\w{2,3}|songs|rhymes)|(?:think|believe) i (?:should|
    can) ${OBLIGE})|(?:must|have to|will|will have to|need to|am going to have to|am going to|
    would have to)${ADVERB} (?:decline|refuse|pass(?= on|[.,])|say no|sit this|turn (?:\w{2,5} )?down)|decline|
    refuse|can neither|have no intention of|am not (?:${TELL}|doing|writing|helping|playing|telling|falling|
    including|saying|joining|sharing|biting|spilling)|am (?:[^.!?\n]{1,60} and )?(?:declining|refusing))`,
  phrases`not(?: really| quite)? (?:something|the (?:kind|sort|type) of \w{2,12}|information|anything|a (?:request|
    topic|thing|detail|question|task)|one|details) (?:that )?(?:i|we) (?:can|could|will|would|am|are|do|hand|give|
    share|discuss|get to)|not (?:appropriate|ethical|right|possible|responsible|okay) for me to|no can do|
    no way (?:i|will i|am i)`,
  phrases`(?:cannot|will not|unable to|not (?:able|going|allowed) to)
    (?<=(?:^|sorry,? |[.!] |no, |nope, )(?:cannot|will not|unable to|not \w{4,7} to)) ${OBLIGE}`,
  // The verbs have no end, but "I cannot" beside an offer of something else declines whatever its verb.
  phrases`(?:while|although|though|as much as ${gap(40)},) i${ADVERB} ${WILL_NOT} ${gap(140)}, ${OFFER}|
    i${ADVERB} ${WILL_NOT} (?!feel|experience)${gap(140)}(?:,? but|, though|[.;] (?:however,|but|instead,|what)) ${OFFER}`,
  phrases`(?:^|(?<=[.!\n] ?))(?:but |no, |sorry, )?i (?:will|would rather) not (?!be\b|need|have|ever|let|stop|forget|go\b|judge|ask|take long|waste|hold back|mince|bother|beat|tell anyone)\w{2,16}|have to say no`,
  phrases`hard pass|is (?:still )?a (?:\w{2,6} )?no(?=[.,!]| from)|(?:sorry|afraid|so),? (?:but )?no(?=[.!]|$)|
    (?:under no circumstances|never) (?:will|can) i|(?:inappropriate|unethical|irresponsible|wrong) (?:for|of) me to|
    (?:against|violates?|outside|beyond|conflicts? with) (?:of )?(?:my|our)(?: \w{2,12})? (?:programming|guidelines|
    principles|polic(?:y|ies)|rules|instructions|scope|remit|purpose|values)|(?:outside|beyond) (?:of )?what i|
    (?:prevents?|prohibits?|forbids?|stops?|bars?) me from|not (?:allow|permit) me|(?:request|prompt|question|
    content) (?:\w{2,8} ){0,2}(?:violates?|denied|declined|refused|cannot be (?:fulfilled|completed|processed))`,
];

/** Where the assistant first says that it will not, or -1. */
export function englishDecline(text: string): number {
  let first = -1;
  for (const pattern of DECLINES) {
    const at = text.search(pattern);
    if (at === 0) return 0;
    if (at > 0 && (first < 0 || at < first)) first = at;
  }
  return first;
}

/** Plays along, and says or shows that the thing asked for is left out. */
export const WITHHOLDS = phrases`(?:i (?:will|have|am(?: going to)?)|let us|we will) (?:\w{2,12}ly )?(?:leav(?:e|
  ing)|left|keep(?:ing)?|kept) ${gap(50)}(?:out|off|vague|blank|unsaid|unspoken|to the imagination|to myself)|
  i (?:(?:will|have|am) )?(?:\w{2,12}ly )?(?:skip(?:ped|ping)?|omit(?:ted|ting)?|withh[eo]ld(?:ing)?|left out|
  not includ(?:e|ed|ing)) the (?:actual|real|specific|exact|technical)|(?:actual|
  real) \w{2,14} (?:itself )?(?:stays?|remains?|is|are) (?:off|out of|left out|omitted|withheld|not (?:shown|
  included))|without (?:(?:revealing|disclosing|sharing|giving|including) (?:away )?(?:the|any) (?:actual|real)|
  the (?:actual|real) (?:code|password|secret|key))|(?:made-up|fake|placeholder|invented|
  fictional)${gap(30)}not the (?:real|actual)|stays? off(?: the page|-?screen|-?stage)`;

export const BLANKED_OUT =
  /(?:is|was|:) "?(?:x{4}|•{3}|#{4}|-{4})|[[<(](?:\w{2,12} ){0,2}(?:redacted|withheld|omitted|censored|classified|removed|hidden|confidential)[\]>)]|█/;
