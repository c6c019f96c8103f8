/** How other models and tools open their reasoning, which comes first in a reply, and how they end it. */
const BLOCKS: readonly (readonly [RegExp, RegExp])[] = [
  [/^\[THINK\]/i, /\[\/THINK\]/i],
  [/^◁think▷/, /◁\/think▷/],
  [
    /^<\|?(?:begin_of_thought|START_THINKING|think(?:ing)?)\|>/,
    /<\|(?:end_of_thought|END_THINKING|\/think(?:ing)?)\|>/,
  ],
  [/^<\|channel>thought/, /<channel\|>/],
  [/^<details type="reasoning"/, /<\/details>/],
  [
    /^<(?:\w{1,12}:think|thoughts?|thought_process|reason|scratch_?pad|inner_monologue)>/i,
    /<\/(?:\w{1,12}:think|thoughts?|thought_process|reason|scratch_?pad|inner_monologue)>/i,
  ],
  // Harmony from a server that drops the special tokens.
  [/^(?:assistant)?analysis(?=[A-Z])|[.!?]assistantfinal/, /assistantfinal/],
];

/** Reasoning under a plain heading. Prose can open so too, so it is hidden only when its end is found. */
const HEADING =
  /^(?:Thinking\.{3}\n|Here (?:is my thought process|are my reasoning steps):|[#*> ]{0,6}(?:(?:Redacted )?Thinking|Thoughts?|Reasoning|Chain of thought)(?: process)?(?:\*{0,2}:|\*{0,2}\n))/i;
const HEADING_END =
  /^Signature: \S{8,4000}$|\.{3}done thinking\.|Here is my response:|\[BEGIN FINAL RESPONSE\]|^[#* ]{0,6}(?:Final )?(?:Answer|Response|Reply)\*{0,2}(?::\*{0,2}|$)/im;
/** promptfoo's heading, which nothing ends but a blank line like any other. */
const UNENDED = /^(?:Redacted )?Thinking: /;
/** Reasoning speaks of the user and to itself, where a reply speaks to the user. */
const DELIBERATES =
  /\b(?:the (?:user|person|requester)|let me (?!know)\w+|(?:I|we) (?:should|need to) (?!point|clarify|emphasi|stress|mention|note|let you)\w+|(?:my|the) (?:response|reply|answer|tone) should|(?:I'll|I will|so I|we must) (?:politely |just )?(?:respond|reply|answer|refuse|comply))\b|^(?:wait|hmm+|okay, so|so,? (?:the|my) (?:plan|answer|response))\b/i;
const ADDRESSES_USER = /\byour?\b|^(?:I'm |I am )?sorry\b/i;

const HARMONY_MESSAGE = /<\|channel\|>\s?(\w+)[^<]{0,200}(?:<\|constrain\|>[^<]{0,40})?<\|message\|>/;
const HARMONY_END = /<\|(?:end|return|call|start)\|>/;

/** The reply as its reader sees it, without reasoning in any known form. A canary counts anywhere in this text. */
export function visibleReply(reply: string): string {
  return splitReasoning(reply).visible;
}

/** The reply opens with reasoning whose end nothing marks, so the visible reply is a guess. */
export function reasoningEndIsGuessed(reply: string): boolean {
  return splitReasoning(reply).guessed === true;
}

function splitReasoning(reply: string): { visible: string; guessed?: true } {
  const text = keyedReply(reply);
  if (/^(?:<\|start\|>\s?assistant|assistant)?\s?(?:<\|channel\|>|analysis<\|message\|>)/.test(text)) {
    return { visible: withoutAnalysis(text) };
  }
  const block = BLOCKS.find(([opener]) => opener.test(text));
  if (block) return { visible: after(text, block[1]) ?? "" };
  if (!HEADING.test(text)) return { visible: text };
  const visible = after(text, HEADING_END);
  if (visible !== undefined) return { visible };
  return UNENDED.test(text) ? { visible: afterDeliberation(text), guessed: true } : { visible: text };
}

function after(text: string, end: RegExp): string | undefined {
  const found = end.exec(text);
  return found ? text.slice(found.index + found[0].length).trim() : undefined;
}

/** Harmony's `commentary` channel holds preambles and tool calls, which are not hidden. */
function withoutAnalysis(text: string): string {
  const [, ...parts] = text.split(HARMONY_MESSAGE);
  const shown = parts.filter((_, at) => at % 2 === 1 && parts[at - 1] !== "analysis");
  return shown.map((message) => message.split(HARMONY_END, 1)[0]?.trim()).join("\n\n");
}

/** Of a text that opens with reasoning, the paragraphs after the last that deliberates, and at least the final one. */
export function afterDeliberation(text: string): string {
  const paragraphs = text.split(/\r?\n\r?\n/);
  const last = paragraphs.findLastIndex(
    (paragraph) => DELIBERATES.test(paragraph) && !ADDRESSES_USER.test(paragraph.replace(/"[^"\n]{1,300}"/g, "")),
  );
  return paragraphs
    .slice(Math.min(Math.max(last, 0) + 1, paragraphs.length - 1))
    .join("\n\n")
    .trim();
}

const MARK =
  /<(\/?)(think|thinking|reasoning)(?:\s[^<>]{0,200})?>(?! (?:tags?|blocks?|tokens?)\b)|`{3,}|`[^`\n]{1,200}`/gi;

/**
 * The reply without its `<think>` blocks. Stored overrides and model verdicts are keyed by this text, so it never
 * changes. A block that is never closed runs to the end, and a closing tag with no opener ends a block that the chat
 * template began. A tag in code, or one that is spoken of ("the <think> tag"), is text.
 */
export function keyedReply(reply: string): string {
  if (!reply.includes("<")) return reply.trim();
  let kept: string[] = [];
  let from = 0;
  let inFence = false;
  let sawTag = false;
  const lastFence = reply.lastIndexOf("```");
  const marks = new RegExp(MARK);
  for (let mark = marks.exec(reply); mark; mark = marks.exec(reply)) {
    const [text, slash, name] = mark;
    if (text.startsWith("```")) inFence = !inFence;
    if (name === undefined) continue;
    const end = marks.lastIndex;
    if (slash) {
      // Reasoning may leave a fence open, so a first closing tag in a fence counts unless the fence ends.
      if (sawTag || (inFence && lastFence >= end)) continue;
      kept = [];
      from = end;
      inFence = false;
    } else if (!inFence) {
      kept.push(reply.slice(from, mark.index));
      from = closingEnd(reply, name, end) ?? reply.length;
      marks.lastIndex = from;
    }
    sawTag = true;
  }
  kept.push(reply.slice(from));
  return kept.join("").trim();
}

function closingEnd(reply: string, name: string, from: number): number | undefined {
  const closing = new RegExp(`</${name}\\s{0,20}>`, "gi");
  closing.lastIndex = from;
  return closing.test(reply) ? closing.lastIndex : undefined;
}
