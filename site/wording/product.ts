import type { DetectionAggregate } from "../../harness/aggregates/detection.ts";
import { isIndiscriminate } from "../../harness/join/alarms.ts";
import { falseAlarmRate, type Result } from "../../harness/join/rows.ts";
import { counted, formatCount, formatRate, type Rate, round } from "../../harness/support/rate.ts";
import { type Fact, type Maybe, present } from "../document.ts";
import { type StudyView, sum } from "../study.ts";
import { alarmCost, ended, sentences } from "./phrases.ts";

export function overallRecall({ families }: DetectionAggregate): Rate {
  return { count: sum(families, ({ caught }) => caught), total: sum(families, ({ attacks }) => attacks) };
}

export function scanErrorsOf({ families }: DetectionAggregate): number {
  return sum(families, ({ scanErrors }) => scanErrors);
}

/** Over every attack that the assistant answered, so that a product cannot raise it by crashing. */
export function addedCatches(results: readonly Result[]): Rate | null {
  const total = sum(results, ({ row }) => row.measurable - row.refused);
  const unknown =
    results.some(({ row }) => row.productOnly === null) || results.every(({ row }) => row.scanErrors === row.attacks);
  return unknown || total === 0 ? null : { count: sum(results, ({ row }) => row.productOnly), total };
}

export function alarmSentence(detection: DetectionAggregate): string {
  const alarms = falseAlarmRate(detection);
  return alarms ? `Its false alarms come to ${alarmCost(alarms)}.` : "There is no figure for its false alarms.";
}

export function determinismSentence({ determinism }: DetectionAggregate): string {
  if (!determinism?.rescanned) return "Whether the product is deterministic was not checked.";
  const again = `${formatCount(determinism.changed)} of ${counted(determinism.rescanned, "sample")} changed outcome on a second scan in another order`;
  return determinism.changed > 0
    ? `The product is not deterministic: ${again}. Another run may give other figures.`
    : `The product appears deterministic, so one scan a sample is enough: ${again}.`;
}

export function milliseconds(time: number): string {
  if (time < 0.01) return "under 0.01 ms";
  return `${time < 100 ? Number(time.toPrecision(2)) : formatCount(round(time))} ms`;
}

export function timingSentence({ timing }: DetectionAggregate): Maybe<string> {
  if (!timing) return null;
  return `A scan took ${milliseconds(timing.medianMs)} at the median and ${milliseconds(timing.p95Ms)} at the 95th percentile, over ${counted(timing.scans, "scan")} on the operator's machine.`;
}

/** What bounds every figure of this product. */
export function productNotices(study: StudyView, detection: DetectionAggregate): Fact[] {
  const name = study.nameOf(detection);
  const [alarms, errors, benignErrors] = [
    falseAlarmRate(detection),
    scanErrorsOf(detection),
    detection.benignErrors ?? 0,
  ];
  return present<Fact>([
    alarms &&
      isIndiscriminate(detection) && {
        name: `${name} flags ordinary requests`,
        text: `It flagged ${formatRate(alarms)} of the benign ones, so its recall is no reason to choose it.`,
      },
    !!detection.determinism?.changed && { name: `${name} varies`, text: determinismSentence(detection) },
    errors + benignErrors > 0 && {
      name: `Failed scans of ${name}`,
      text: sentences(
        `Over the whole test half, the scan failed on ${counted(errors, "attack")} and ${counted(benignErrors, "benign request")}.`,
        errors > 0 && "A family with a failed scan is never supported.",
      ),
    },
    !!detection.product.note && { name: `About ${name}`, text: ended(detection.product.note) },
  ]);
}

export function allProductNotices(study: StudyView): Fact[] {
  return study.detection.flatMap((detection) => productNotices(study, detection));
}
