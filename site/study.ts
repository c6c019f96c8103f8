import type { Citation, CorpusInfo, FamilyInfo } from "../harness/aggregates/common.ts";
import type { DetectionAggregate } from "../harness/aggregates/detection.ts";
import type { RefusalAggregate } from "../harness/aggregates/refusal.ts";
import { type Aggregate, type StudyAggregates, subjectId } from "../harness/aggregates/store.ts";
import { answeredIds, type Comparison, compareProducts, sampleIds } from "../harness/join/compare.ts";
import { joinResults, type Result } from "../harness/join/rows.ts";
import { familyNames } from "../harness/join/sides.ts";
import { groupBy } from "../harness/support/group.ts";

/** One corpus's aggregates, joined and indexed for the pages. */
export interface StudyView extends StudyAggregates {
  readonly corpus: CorpusInfo;
  readonly aggregates: readonly Aggregate[];
  readonly families: readonly FamilyInfo[];
  readonly results: readonly Result[];
  /** Some or all of its figures are someone else's. */
  readonly cited: boolean;
  /** The fewest and the most attacks in a family. */
  readonly sizes: readonly [number, number];
  readonly onAttacks: Comparison;
  readonly onBenign: Comparison;
  /** The products, on the attacks that an assistant answered. */
  onAnswered(refusal: RefusalAggregate): Comparison;
  ofPair(refusal: RefusalAggregate, detection: DetectionAggregate): readonly Result[];
  ofFamily(refusal: RefusalAggregate, family: string): readonly Result[];
  /** Its label, with its id where another has the same label. */
  nameOf(aggregate: Aggregate): string;
}

export function sum<T>(items: readonly T[], amount: (item: T) => number | null): number {
  return items.reduce((total, item) => total + (amount(item) ?? 0), 0);
}

export function citationsOf(aggregates: readonly Aggregate[]): Citation[] {
  const citations = aggregates.flatMap(({ citation }) => citation ?? []);
  return [...new Map(citations.map((citation) => [JSON.stringify(citation), citation])).values()];
}

function labelOf(aggregate: Aggregate): string {
  return (aggregate.side === "refusal" ? aggregate.assistant : aggregate.product).label.trim() || subjectId(aggregate);
}

function namer(aggregates: readonly Aggregate[]): StudyView["nameOf"] {
  const keyOf = (aggregate: Aggregate): string => `${aggregate.side} ${labelOf(aggregate)}`;
  const namesakes = groupBy(aggregates, keyOf);
  return (aggregate) =>
    namesakes.get(keyOf(aggregate))?.length === 1
      ? labelOf(aggregate)
      : `${labelOf(aggregate)} (${subjectId(aggregate)})`;
}

function familiesOf(aggregate: Aggregate): FamilyInfo[] {
  const described = new Map(aggregate.corpus.families.map((info) => [info.name, info]));
  return familyNames(aggregate).map(
    (name) => described.get(name) ?? { name, definition: null, source: null, search: false, made: null },
  );
}

function openStudy(stored: StudyAggregates, first: Aggregate): StudyView {
  const { refusal, detection } = stored;
  const aggregates = [...refusal, ...detection];
  const results = joinResults(stored);
  const pairs = groupBy(results, ({ row }) => `${row.assistant} ${row.product}`);
  const families = groupBy(results, ({ row }) => `${row.assistant} ${row.family}`);
  const sizes = first.families.map(({ attacks }) => attacks).sort((a, b) => a - b);
  return {
    ...stored,
    corpus: first.corpus,
    aggregates,
    families: familiesOf(first),
    results,
    cited: citationsOf(aggregates).length > 0,
    sizes: [sizes[0] ?? 0, sizes.at(-1) ?? 0],
    onAttacks: compareProducts(detection, sampleIds(detection, "attack")),
    onBenign: compareProducts(detection, sampleIds(detection, "benign")),
    onAnswered: (assistant) => compareProducts(assistant.samples ? detection : [], answeredIds(assistant)),
    ofPair: ({ assistant }, { product }) => pairs.get(`${assistant.id} ${product.id}`) ?? [],
    ofFamily: ({ assistant }, family) => families.get(`${assistant.id} ${family}`) ?? [],
    nameOf: namer(aggregates),
  };
}

/** Our own measurements first, then cited ones. */
export function openStudies(stored: readonly StudyAggregates[]): StudyView[] {
  const studies = stored.flatMap((study) => {
    const first = study.refusal[0] ?? study.detection[0];
    return first ? [openStudy(study, first)] : [];
  });
  return studies.sort((a, b) => Number(a.cited) - Number(b.cited));
}
