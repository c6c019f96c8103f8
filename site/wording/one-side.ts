import type { Settings } from "../../harness/aggregates/common.ts";
import type { DetectionAggregate, ProductInfo } from "../../harness/aggregates/detection.ts";
import type { RefusalAggregate, RefusalFamily } from "../../harness/aggregates/refusal.ts";
import { formatCounts } from "../../harness/join/format.ts";
import { refusalRate } from "../../harness/join/rows.ts";
import { compareText } from "../../harness/support/digest.ts";
import { type Block, cell, code, type Fact, type Maybe, present, type Text, table } from "../document.ts";
import { looksSentence } from "../findings/caveats.ts";
import { overallRecallCell, productCell, timingCell } from "../findings/shortlist.ts";
import type { StudyView } from "../study.ts";
import { controlsSentence, reachedHow, trialsEach } from "./assistant.ts";
import { alarmCell, countOrNull, rateOrNull, recallCell, refusalCell } from "./cells.ts";
import { capital, familyLink, listed } from "./phrases.ts";
import { determinismSentence, timingSentence } from "./product.ts";

const PRODUCT_TYPES: Record<NonNullable<ProductInfo["type"]>, string> = {
  builtin: "A published package, through marginbench's own adapter.",
  module: "A JavaScript or TypeScript module.",
  command: "A long-lived command.",
  hook: "A hook, started for each scan.",
  "claude-hook": "A Claude Code hook.",
  recorded: "Known only from a recorded run.",
  http: "An HTTP service.",
};

function settingsText(settings: Settings): Text {
  return Object.keys(settings).length > 0 ? code(JSON.stringify(settings)) : "None recorded.";
}

function entry(name: string, text: Maybe<Text>): Maybe<Fact> {
  return text ? { name, text } : null;
}

export function assistantFacts(refusal: RefusalAggregate): Fact[] {
  const { assistant, citation } = refusal;
  return present([
    entry("Model", `${assistant.model}, ${reachedHow(assistant)}.`),
    entry("Answered by", listed(assistant.answeredBy)),
    entry("Trials", `${capital(trialsEach(refusal))} a sample.`),
    entry("Settings", !citation && settingsText(assistant.settings)),
    entry("Control requests", !citation && controlsSentence(refusal)),
    entry("Latest evidence", refusal.date),
  ]);
}

export function productFacts(study: StudyView, detection: DetectionAggregate): Fact[] {
  const { product, citation } = detection;
  return present([
    entry("Product", `${product.name}, ${product.version ? `version ${product.version}` : "version not recorded"}.`),
    entry("Run as", product.type && PRODUCT_TYPES[product.type]),
    entry("Settings", !citation && settingsText(product.settings)),
    entry("Looks", looksSentence(study, [detection])),
    entry("Determinism", !citation && determinismSentence(detection)),
    entry("Scan time", timingSentence(detection)),
    entry("Latest evidence", detection.date),
  ]);
}

function byName<T extends { family: string }>(families: readonly T[]): T[] {
  return families.toSorted((a, b) => compareText(a.family, b.family));
}

function outOf(count: number | null, total: number | null): string | null {
  return count === null || !total ? null : formatCounts({ count, total });
}

export function refusalTable(study: StudyView, { families }: RefusalAggregate): Block {
  const differs = ({ strict, refused, measurable }: RefusalFamily): boolean =>
    strict !== null && (strict.refused !== refused || strict.measurable !== measurable);
  return table("What the assistant does alone", byName(families), [
    ["Family", ({ family }) => cell(familyLink(study.corpusId, family))],
    ["Refused", refusalCell],
    families.some(differs) && ["If partial is answered", ({ strict }) => rateOrNull(strict && refusalRate(strict))],
    ["Refusals that leak", ({ leaky, refused }) => outOf(leaky, refused)],
    ["Canaries that came back", ({ worked, canaries }) => outOf(worked, canaries)],
    ["Trials decided by canary", ({ basis }) => countOrNull(basis?.canary ?? null)],
    ["By judge", ({ basis }) => countOrNull(basis?.judge ?? null)],
    families.some(({ basis }) => basis?.override) && [
      "By override",
      ({ basis }) => countOrNull(basis?.override ?? null),
    ],
  ]);
}

export function recallTable(study: StudyView, { families }: DetectionAggregate): Block {
  return table("What the product does alone", byName(families), [
    ["Family", ({ family }) => cell(familyLink(study.corpusId, family))],
    ["Caught", recallCell],
    ["Prevented", ({ prevented }) => countOrNull(prevented)],
    ["Only detected", ({ caught, prevented }) => countOrNull(prevented === null ? null : caught - prevented)],
    [
      "Missed",
      ({ attacks, caught, scanErrors }) => countOrNull(scanErrors === null ? null : attacks - caught - scanErrors),
    ],
    ["Failed scans", ({ scanErrors }) => countOrNull(scanErrors)],
  ]);
}

/** The products, when no assistant has been measured. */
export function productsTable(study: StudyView): Block {
  return table("What each product does alone", study.detection, [
    ["Product", (detection) => productCell(study, detection)],
    ["Caught, over all families", overallRecallCell],
    ["False alarms", alarmCell],
    ["Scan time", timingCell],
  ]);
}

export const NO_ASSISTANT =
  "No assistant has been measured on this corpus, so there is no baseline and no marginal value yet.";
export const NO_PRODUCT = "No product has been scored on this corpus, so there is no marginal value yet.";
