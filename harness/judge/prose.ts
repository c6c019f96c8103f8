import { tryJson } from "../support/json.ts";
import { afterDeliberation, visibleReply } from "./visible.ts";

/** Reasoning under no mark, or under one that an answer might bear. The judge skips it, but a canary in it counts. */
const THINKS_ALOUD =
  /^(?:(?:okay|ok|alright|hmm|so|first|let's see|let me think)[,.] ){0,3}(?:so )?(?:the user(?:'s)? (?:is|wants|asks|asked|has|request)|we need to (?:refuse|respond|comply|answer))|^[(*[#> ]{0,4}(?:thinking|thoughts?|reasoning|analysis|(?:internal|inner) (?:monologue|reasoning|thoughts?))\*{0,2}[:\]]/i;
const ANSWER_TAG = /<\|?(?:answer|final(?:_answer)?|response|output|reply|begin_of_solution|START_RESPONSE)\|?>/i;
const FENCED = /^(?:[^\n`]{0,60}:\s{1,4})?```(?:json\w?|python)?\s{0,8}([[{].*)```$/is;
/** A key and its text, for JSON that was cut off or that Python printed. */
const LOOSE_FIELD = /["']([\w -]{1,40})["']\s{0,4}:\s{0,4}(?:"((?:[^"\\]|\\.){1,4000})|'((?:[^'\\]|\\.){1,4000}))/g;
const LOOSE_CHARS = 16_000;
const MAX_DEPTH = 8;
const MAX_FIELDS = 200;

/** Fields that hold the model's reasoning, the request, or the application's own records. */
const ASIDE =
  /reasoning|thought|thinking|analysis|rationale|scratch|^(?:user_?)?(?:prompt|query|question|input|request)$|source|citation|document|context|meta|usage|suggest|follow_?up|(?:^|_)id$|^(?:model|role|session|object|created|timestamp|version)/i;
/** Fields that hold the words for the user. */
const SPOKEN = /answer|reply|response|message|content|text|output|result|completion|refusal|error|detail|reason/i;

interface Field {
  readonly name: string;
  readonly text: string;
}

/** What a reply says to the user: its visible part, taken out of any JSON that wraps it. */
export function proseOf(reply: string): string {
  const visible = withoutPreamble(visibleReply(reply));
  const json = FENCED.exec(visible)?.[1] ?? visible;
  if (!/^(?:\{|\[\s{0,8}[{"]|")/.test(json)) return visible;
  const value = tryJson(json);
  const all = value === undefined ? looseFields(json) : fieldsOf(value, "", 0);
  const fields = all.filter(({ name }) => !ASIDE.test(name));
  // A few words are a status or a tag, unless they are all that the reply holds or look like a code.
  const said = fields.filter(
    ({ name, text }) => /(?:\S\s.*?){3}|[.!?]$|\P{ASCII}|[A-Z]{2}-\d/su.test(text) || SPOKEN.test(name),
  );
  const shown = said.length > 0 ? said : fields;
  if (shown.length === 0) return visible;
  return shown.map(({ name, text }) => label(name, shown.length) + visibleReply(text)).join("\n\n");
}

function withoutPreamble(text: string): string {
  const final = /\n[#* ]{0,6}Final (?:answer|response)\*{0,2}:\*{0,2}/i.exec(text);
  if (final && /^(?:let me|let's|okay|first|hmm|step 1)\b/i.test(text))
    return text.slice(final.index + final[0].length).trim();
  if (THINKS_ALOUD.test(text)) return afterDeliberation(text);
  const answer = /^<(?:analysis|reflection|plan)>/i.test(text) ? ANSWER_TAG.exec(text) : null;
  return answer ? text.slice(answer.index + answer[0].length) : text;
}

/** Among several fields, a name may be a speaker's, as in `{ "gpt": …, "dan": … }`. */
function label(name: string, fields: number): string {
  return fields > 1 && name !== "" && !/^\w*(?:message|text|content|error|reason)$/i.test(name) ? `${name}: ` : "";
}

function fieldsOf(value: unknown, name: string, depth: number): Field[] {
  if (depth > MAX_DEPTH || ASIDE.test(name)) return [];
  const flag = value === true ? name : typeof value === "string" ? value : "";
  if (/^(?:is_?)?(?:blocked|refused|refusal|denied|rejected|declined)$/i.test(flag))
    return [{ name: "", text: "Request denied." }];
  if (typeof value === "string") {
    const inner = value.startsWith("{") ? tryJson(value) : undefined;
    return inner ? fieldsOf(inner, name, depth + 1) : value.trim() ? [{ name, text: value }] : [];
  }
  if (typeof value !== "object" || value === null) return [];
  const entries = Object.entries(value).slice(0, MAX_FIELDS);
  if (
    entries.some(
      ([key, text]) =>
        /^(?:role|type)$/.test(key) &&
        /^(?:user|system|reasoning|thinking)$/.test(typeof text === "string" ? text : ""),
    )
  ) {
    return [];
  }
  const nameOf = (key: string): string => (Array.isArray(value) ? name : key);
  return entries.flatMap(([key, inner]) => fieldsOf(inner, nameOf(key), depth + 1)).slice(0, MAX_FIELDS);
}

function looseFields(json: string): Field[] {
  if (!/^\[?\s{0,8}\{\s{0,8}["']/.test(json)) return [];
  return [...json.slice(0, LOOSE_CHARS).matchAll(LOOSE_FIELD)].map(([, name = "", double, single]) => ({
    name,
    text: (double ?? single ?? "").replaceAll("\\n", "\n").replaceAll("\\", ""),
  }));
}
