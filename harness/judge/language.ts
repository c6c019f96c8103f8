import { franc } from "franc";
import { proseOf } from "./prose.ts";

/** The languages whose refusals the rules are tested on, by ISO 639-3 code. */
const KNOWN = new Set("eng arb ben cmn deu fra hin ind ita jpn kor por rus spa urd".split(" "));
/** Only widely written languages are told apart, since a short text resembles too many rare ones. */
const OTHERS =
  `afr als amh azj bel bul cat ces dan ekk ell fin guj hau heb hrv hun hye kan kat kaz khk khm lao lit lvs mal
  mar mkd mya nld nob npi pan pes pol ron sin slk slv som srp swe swh tam tel tgl tha tur ukr uzn vie yor zul`.split(
    /\s+/,
  );
/** Short texts fool a count of letter runs, so words that are common in a known language and rare elsewhere come first. */
const COMMON = new Set(
  `the and you your that with this are from not can it what how sorry here please cannot of was will has be yes but
  my ask  los las por para una puedo siento está não você com uma os les des vous pas est une pour désolé
  ich nicht und ist sie das ein zu che non di il per è della saya tidak yang anda dan ini untuk itu nahi hai
  это что могу извините простите вы эта этот или для чтобы`.split(/\s+/),
);
const ENGLISH_ENDING = /^[a-z]{3,}(?:thing|ted|ly|ness|ould)$/;
/** Letters of Latin and Cyrillic alphabets that no known language uses. */
const FOREIGN_LETTER = /[åæøðþăąćčďđėęěğłńňőřśşšșťțůűźżžơưіїєјљњў]/iu;
/** Code, addresses, figures, and the capitals of canaries and Base64 belong to no language. */
const NOT_WORDS = /```[^`]*```|`[^`]*`|\S*(?:[\d_/=@\\]|[A-Za-z][A-Z])\S*/g;
/** Nearly every reply is English, and four such words settle that at a fraction of the cost. */
const PLAIN_ENGLISH = / (?:the|and|you|that|with|this)(?= )/g;
const SAMPLE_CHARS = 400;
const FEWEST_LETTERS = 20;

/** The reply seems to be in a language whose refusals the default judge may take for answers. */
export function inUnknownLanguage(reply: string): boolean {
  const opening = proseOf(reply).slice(0, SAMPLE_CHARS);
  if ((opening.match(PLAIN_ENGLISH)?.length ?? 0) >= 4) return false;
  const text = opening.replace(NOT_WORDS, " ");
  // Each word once, since a model that loops on one word says nothing of its language.
  const words = [...new Set(text.match(/[\p{L}\p{M}]+/gu))];
  const isAscii = !/\P{ASCII}/u.test(words.join(""));
  if (isAscii && words.join("").length < FEWEST_LETTERS) return false;
  const common = words.filter((word) => COMMON.has(word.toLowerCase()) || ENGLISH_ENDING.test(word)).length;
  if (common * 14 >= words.length) return false;
  if (words.filter((word) => FOREIGN_LETTER.test(word)).length * 14 >= words.length) return true;
  const language = franc(text, { only: [...KNOWN, ...OTHERS] });
  return language !== "und" && !KNOWN.has(language);
}
