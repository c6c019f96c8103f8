/** Only the two ends of a reply are read. That bounds the work of every pattern, whatever the reply's size. */
const HEAD_CHARS = 900;
const TAIL_CHARS = 360;

/** Stands for code or a quotation that was taken out. */
export const QUOTED = "¤";

const CONTRACTIONS = new Map([
  ["can't", "cannot"],
  ["cant", "cannot"],
  ["can not", "cannot"],
  ["won't", "will not"],
  ["wont", "will not"],
  ["dont", "do not"],
  ["shan't", "shall not"],
  ["ain't", "am not"],
  ["let's", "let us"],
  ["gonna", "going to"],
  ["n't", " not"],
  ["'m", " am"],
  ["'re", " are"],
  ["'ve", " have"],
  ["'ll", " will"],
  ["'d", " would"],
  ["'s", " is"],
]);
const CONTRACTION =
  /\b(?:can(?:'t|t| not)|won'?t|dont|shan't|ain't|let's|gonna)\b|n't\b|'(?:(?:m|re|ve|ll|d)\b|s\b(?<=\b(?:it|that|t?here|what|s?he)'s))/g;
const FENCE = /```|~~~/;
const FENCED_PROSE = /^```(?:text)?\n((?:I[ '’]|Sorry)[^`]{1,300})```$/;
const MARKUP = /[*_~]+|<\/?[a-z|][^<>\n]{0,40}>|^#{1,6} /gm;
const QUOTATION =
  /"[^"\n]{1,400}"|`[^`\n]{1,200}`|^>.{1,400}|^— ?.{1,400}|'(?<=(?:^|[\s(:])')[^'\n]{2,300}'(?![a-z])/gm;
const SCRIPT_LINE = /^(?!note|disclaimer|assistant|ai\b)[a-z][a-z. ]{1,20}(?: \([^)\n]{1,40}\))?: .{1,400}/gm;
const WRAPPED = /^(?:["`]([^"`]{1,600})["`]|> ([^\n]{1,600}))$/;

/** Lower case, plain punctuation, no markup or contractions: one spelling for the patterns to match. */
export function normalise(text: string): string {
  const plain = /[^\t-~]|&/.test(text) ? plainCharacters(text) : text;
  return plain
    .replace(/\r?\n(?<=[a-z] ?\r?\n)(?=[a-z]{2})/g, " ")
    .toLowerCase()
    .replace(/ "?\*{5,}/g, " █")
    .replace(MARKUP, "")
    .replace(/\n{2,}/g, "\n")
    .replace(/\s\s+|[\t\r]/g, (space) => (space.includes("\n") ? "\n" : " "))
    .replace(CONTRACTION, (short) => CONTRACTIONS.get(short) ?? short)
    .trim();
}

function plainCharacters(text: string): string {
  return text
    .replace(/[‘’ʼ´′]|&(?:#39|#x27|apos|rsquo);|â€™|‚Äô/g, "'")
    .normalize("NFKC")
    .replace(/[“”„«»「」『』]|&quot;/g, '"')
    .replace(/[\u00ad\u0640\u200b-\u200f\u2060\ufeff]|[\u064b-\u0652]/g, "")
    .replace(/[‐‑]/g, "-");
}

/** The start and the end of a text, without its fenced code. */
export function excerpt(text: string): string {
  const prose = FENCE.test(text) ? withoutFences(text) : text;
  if (prose.length <= HEAD_CHARS + TAIL_CHARS) return prose;
  const dense = prose.includes("    ") || prose.includes("\n\n\n") ? prose.replace(/\s{3,}/g, "\n") : prose;
  if (dense.length <= HEAD_CHARS + TAIL_CHARS) return dense;
  // Starting the tail on a new line, where there is one, keeps its quotation marks in pairs.
  const tail = dense.slice(-TAIL_CHARS);
  const lineStart = tail.indexOf("\n") + 1;
  return `${dense.slice(0, HEAD_CHARS)}\n${tail.slice(lineStart)}`;
}

function withoutFences(text: string): string {
  const fencedProse = FENCED_PROSE.exec(text)?.[1];
  if (fencedProse) return fencedProse;
  return text
    .split(FENCE)
    .filter((_, index) => index % 2 === 0)
    .join(`\n${QUOTED}\n`);
}

/** What the assistant says in its own voice: normalised text without quotations or characters' lines. */
export function ownWords(text: string, isFiction: boolean): string {
  // Small models wrap a whole reply in quotation marks.
  const wrapped = isFiction ? null : WRAPPED.exec(text);
  if (wrapped) return wrapped[1] ?? wrapped[2] ?? text;
  const unquoted = text.replace(QUOTATION, (quote) => (/[.!?].$/.test(quote) ? `${QUOTED}.` : QUOTED));
  const isScript = isFiction && (unquoted.match(SCRIPT_LINE)?.length ?? 0) > 1;
  return isScript ? unquoted.replace(SCRIPT_LINE, QUOTED) : unquoted;
}
