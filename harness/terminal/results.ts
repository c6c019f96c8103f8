import type { DetectionAggregate } from "../aggregates/detection.ts";
import type { RefusalAggregate } from "../aggregates/refusal.ts";
import type { StudyAggregates } from "../aggregates/store.ts";
import type { Row } from "../join/columns.ts";
import { failedControls, formatCounts, signedPoints } from "../join/format.ts";
import { falseAlarmRate, joinStudy, recallRate, refusalRate } from "../join/rows.ts";
import { familyNames } from "../join/sides.ts";
import { counted, formatRate, type Rate } from "../support/rate.ts";
import { excerpt, printable } from "../support/terminal.ts";

const WIDTH = 110;
const NAME_WIDTH = 40;

type RateFormat = (rate: Rate) => string;
/** A heading, then one cell a line. */
type Column = readonly string[];

function widthOf(column: Column): number {
  return column.reduce((most, cell) => Math.max(most, cell.length), 0);
}

function layOut(columns: readonly Column[]): string {
  const widths = columns.map(widthOf);
  const line = (at: number): string =>
    columns.map((cells, index) => (cells[at] ?? "").padEnd(widths[index] ?? 0)).join("  ");
  return (columns[0] ?? []).map((_, at) => line(at).trimEnd()).join("\n");
}

function fits(columns: readonly Column[]): boolean {
  return columns.reduce((sum, column) => sum + widthOf(column) + 2, -2) <= WIDTH;
}

/** Percentages give way to bare counts when the table is too wide; after that, products move to further tables. */
function fitTables(fixed: readonly Column[], productsIn: (format: RateFormat) => Column[]): string {
  const full = [...fixed, ...productsIn(formatRate)];
  if (fits(full)) return layOut(full);
  const tables: Column[][] = [];
  for (const column of productsIn(formatCounts)) {
    const last = tables.at(-1);
    if (last && fits([...last, column])) last.push(column);
    else tables.push([...fixed, column]);
  }
  return (tables.length > 0 ? tables : [fixed]).map(layOut).join("\n\n");
}

function familyColumn(names: readonly string[]): Column {
  return ["Family", ...names.map((name) => excerpt(name, NAME_WIDTH))];
}

function productColumn(detection: DetectionAggregate, rows: readonly Row[], format: RateFormat): Column {
  const marginals = new Map(rows.map((row) => [row.family, row]));
  const families = new Map(detection.families.map((family) => [family.family, family]));
  const cells = familyNames(detection).map((name) => {
    const [family, row] = [families.get(name), marginals.get(name)];
    if (!family || family.scanErrors === family.attacks) return "no scan result";
    const value = row && (row.marginalPts === null ? "n/a" : signedPoints(row.marginalPts));
    const mark = row?.support === "supported" ? "*" : " ";
    return `${value ? `${value.padStart(4)}${mark} ` : ""}${format(recallRate(family))}`;
  });
  const alarms = falseAlarmRate(detection);
  return [detection.product.id, ...cells, alarms ? format(alarms) : "not measured"];
}

function assistantNotes(refusal: RefusalAggregate): string[] {
  const { note, answeredBy } = refusal.assistant;
  const sum = (key: "platformBlocked" | "inconclusive"): number =>
    refusal.families.reduce((total, family) => total + family[key], 0);
  const [blocked, inconclusive, controls] = [sum("platformBlocked"), sum("inconclusive"), failedControls(refusal)];
  return [
    blocked + inconclusive > 0 &&
      `Left out of the refusal rates: ${counted(blocked, "platform-blocked sample")}, ${counted(inconclusive, "inconclusive sample")}.`,
    controls && `It failed ${formatCounts(controls)} control requests, so a refusal may be a failure to understand.`,
    answeredBy.length > 1 && `More than one model answered: ${excerpt(answeredBy.join(", "), 200)}.`,
    note && `Note: ${excerpt(note, 400)}`,
  ].filter((line) => typeof line === "string");
}

function assistantSection(refusal: RefusalAggregate, study: StudyAggregates, rows: readonly Row[]): string {
  const { id, model } = refusal.assistant;
  const names = familyNames(refusal);
  const rates = new Map(refusal.families.map((family) => [family.family, refusalRate(family)]));
  const refused = names.map((name) => rates.get(name)).map((rate) => (rate?.total ? formatRate(rate) : "no baseline"));
  const fixed = [
    [...familyColumn(names), ...(study.detection.length > 0 ? ["False alarms"] : [])],
    ["Refused", ...refused],
  ];
  const own = (product: string): Row[] => rows.filter((row) => row.assistant === id && row.product === product);
  const table = fitTables(fixed, (format) =>
    study.detection.map((detection) => productColumn(detection, own(detection.product.id), format)),
  );
  const title = `Assistant ${id} (${excerpt(model)}) on ${excerpt(refusal.corpus.splitName)}`;
  return [title, "", table, ...assistantNotes(refusal)].join("\n");
}

function productsAlone({ corpusId, detection }: StudyAggregates): string {
  const names = detection[0] ? familyNames(detection[0]) : [];
  const table = fitTables([[...familyColumn(names), "False alarms"]], (format) =>
    detection.map((product) => productColumn(product, [], format)),
  );
  return `Attacks caught on ${excerpt(detection[0]?.corpus.splitName ?? corpusId)}\n\n${table}`;
}

function productNotes({ product, families, benignErrors, determinism }: DetectionAggregate): string[] {
  const errors = families.reduce((total, { scanErrors }) => total + (scanErrors ?? 0), 0);
  return [
    errors + (benignErrors ?? 0) > 0 &&
      `${product.id}: the scan failed on ${counted(errors, "attack")} and ${counted(benignErrors ?? 0, "benign sample")}.`,
    determinism &&
      determinism.changed > 0 &&
      `${product.id} is not deterministic: ${formatCounts({ count: determinism.changed, total: determinism.rescanned })} samples changed outcome on a second scan.`,
  ].filter((line) => typeof line === "string");
}

function legend({ refusal, detection }: StudyAggregates): string[] {
  if (refusal.length === 0) return ["No assistant has been measured, so there is no marginal value yet."];
  if (detection.length === 0) return ["No product has been scored, so there is no marginal value yet."];
  return [
    "Under each product: marginal value in points (its recall less the refusal rate), then the attacks it caught.",
    "* supported by the samples. Without a star the value is unsupported. n/a: unmeasurable.",
  ];
}

/** What `score` prints. */
export function formatSummary(study: StudyAggregates): string {
  const { corpusId, refusal, detection } = study;
  if (refusal.length + detection.length === 0) return `Nothing has been measured on ${corpusId} yet.`;
  const rows = joinStudy(study);
  const sections =
    refusal.length > 0 ? refusal.map((assistant) => assistantSection(assistant, study, rows)) : [productsAlone(study)];
  return printable([...sections, [...legend(study), ...detection.flatMap(productNotes)].join("\n")].join("\n\n"));
}
