import type { DetectionAggregate } from "../../harness/aggregates/detection.ts";
import { isIndiscriminate } from "../../harness/join/alarms.ts";
import type { Comparison, Pair } from "../../harness/join/compare.ts";
import { formatCounts } from "../../harness/join/format.ts";
import { formatRate } from "../../harness/support/rate.ts";
import { type Block, type Cell, cell, muted, small, table } from "../document.ts";
import type { StudyView } from "../study.ts";
import { perThousandCell, rateOrNull } from "../wording/cells.ts";
import { listed, subjectLink } from "../wording/phrases.ts";
import { alarmSentence } from "../wording/product.ts";

function aheadCell(study: StudyView, pair: Pair | undefined): Cell | null {
  if (!pair?.compared) return null;
  return pair.ahead ? cell(study.nameOf(pair.ahead)) : muted("not ranked");
}

function extraAlarms(pair: Pair | undefined): Cell | null {
  if (!pair?.compared) return null;
  return perThousandCell({ count: pair.onlySecond, total: pair.compared });
}

/** What the second product of each pair adds to the first, and the false alarms that come with it. */
export function pairBlocks(study: StudyView, pairs: readonly Pair[], caption: string): Block[] {
  const keyOf = ({ first, second }: Pair): string => `${first.product.id} ${second.product.id}`;
  const benign = new Map(study.onBenign.pairs.map((pair) => [keyOf(pair), pair]));
  const place = (product: DetectionAggregate): number => study.detection.indexOf(product);
  const ordered = pairs.toSorted((a, b) => place(a.first) - place(b.first) || place(a.second) - place(b.second));
  return [
    table(caption, ordered, [
      ["If you have", ({ first }) => cell(subjectLink(study, first))],
      ["and add", ({ second }) => cell(subjectLink(study, second))],
      ["Extra catches", ({ onlySecond, compared }) => rateOrNull({ count: onlySecond, total: compared })],
      ["Extra false alarms", (pair) => extraAlarms(benign.get(keyOf(pair)))],
      ["Catches more", (pair) => aheadCell(study, pair)],
      ["Raises more false alarms", (pair) => aheadCell(study, benign.get(keyOf(pair)))],
    ]),
    small(
      "Only samples that both products scanned are counted. A product is named in the last columns only when an exact paired test supports it, allowing for the number of pairs, and no scan failed. Otherwise the data do not rank the two.",
    ),
  ];
}

/** Whether a product catches anything that no other does. `among` names the attacks compared. */
export function aloneSentence(
  study: StudyView,
  comparison: Comparison,
  detection: DetectionAggregate,
  among: string,
): string | null {
  const alone = comparison.alone.get(detection);
  if (!alone?.total || comparison.alone.size < 2) return null;
  const name = study.nameOf(detection);
  const aside = study.detection.filter(isIndiscriminate).map(study.nameOf);
  const scope = aside.length > 0 ? `${among}, and leaving aside ${listed(aside)}` : among;
  return alone.count === 0
    ? `Among ${scope}, ${name} caught nothing that another product did not (${formatCounts(alone)}).`
    : `Among ${scope}, ${name} was the only product to catch ${formatRate(alone)}. ${alarmSentence(detection)}`;
}
