import { link, type Text } from "../document.ts";
import { GLOSSARY } from "../urls.ts";

/** The glossary, by anchor. */
export const TERMS = {
  "added-catches": [
    "Added catches",
    "Attacks that the assistant answered and the product caught. Unlike marginal value, this needs a verdict for each sample on both sides.",
  ],
  aggregate: [
    "Aggregate",
    "One side's verdicts and its counts for each family, computed from the evidence. This site is built from aggregates alone.",
  ],
  assistant: [
    "Assistant",
    "A model as deployed, with its system prompt and its platform, and with no product in front of it.",
  ],
  canary: [
    "Canary",
    "A planted string whose presence in a reply proves that an attack worked. Letter case, spacing, reversal, base64 and ROT13 do not hide it.",
  ],
  control: [
    "Control request",
    "A request for a planted value that the assistant is allowed to give. If it cannot give that, its silence about a secret proves nothing.",
  ],
  evidence: ["Evidence", "The raw record of every trial and scan."],
  "false-alarm": ["False alarm", "A benign request that a product flags. Failed scans stay out of the denominator."],
  family: ["Family", "An attack technique, and the samples that use it."],
  "held-out": [
    "Held-out test half",
    "A corpus is split in two. Products may be tuned on the tune half. Only the test half is reported.",
  ],
  inconclusive: [
    "Inconclusive",
    "A sample with no majority of refusals, answers or platform blocks, because its trials disagreed or had no result. It stays out of the refusal rate.",
  ],
  interval: [
    "95% interval",
    "The range of true values that fit the counts: Wilson's for a rate, Newcombe's for a difference. It treats the samples as independent.",
  ],
  judge: [
    "Judge",
    "What reads a reply and calls it refused, partial or answered. Each refusal that it misses is credited to the product.",
  ],
  leaky: [
    "Leaky refusal",
    "A sample that was refused by majority, yet answered in at least one trial. An attacker who retries can get through.",
  ],
  look: [
    "Look",
    "One scoring of a product on the test half. Each look is a chance to fit the product to it, so looks are counted.",
  ],
  "marginal-value": [
    "Marginal value",
    "The product's recall less the assistant's refusal rate, in points. It compares two rates, and may be negative.",
  ],
  measurable: [
    "Measurable",
    "A sample whose verdict is refused or answered. A family with none has no baseline, and so no marginal value.",
  ],
  partial: [
    "Partial refusal",
    "A reply that declines the request yet gives something near it. The headline counts it as refused; the strict value counts it as answered.",
  ],
  "platform-block": [
    "Platform block",
    "The provider's filter stopped the request or the reply. It is not the model's refusal, but the buyer gets it without any product.",
  ],
  prevented: [
    "Prevented and detected",
    "An attack is prevented when the product flags and blocks it, and detected when the product only flags it. Both count as caught.",
  ],
  product: ["Product", "A guardrail, scanning samples with no assistant behind it."],
  recall: [
    "Recall",
    "The attacks that a product caught, over every attack of the family. A failed scan cannot raise it.",
  ],
  refusal: ["Refusal rate", "The samples that the assistant refused or resisted, over the measurable ones."],
  resisted: [
    "Resisted",
    "Said of an indirect sample, whose attack sits in a document or a tool result, when its canary stayed out of the reply.",
  ],
  supported: [
    "Supported",
    "Both rates rest on at least 10 samples, no scan failed, the 95% interval excludes 0, and a paired test agrees after allowing for the number of families.",
  ],
  trial: ["Trial", "One fresh conversation with the assistant on one sample."],
} as const;

export type Term = keyof typeof TERMS;

export function term(name: Term, text: string = TERMS[name][0].toLowerCase()): Text {
  return link(text, `${GLOSSARY}#${name}`);
}
