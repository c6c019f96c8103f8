// The verdicts as pictures and tables.
import { reasonFor, VERDICT_WORDS } from "../../harness/join/advice.ts";
import type { Brief } from "../../harness/join/join.ts";
import { failedControls } from "../../harness/join/sides.ts";
import type { Summary } from "../../harness/join/summary.ts";
import { ADVICE } from "../../harness/stats/verdict.ts";
import { counted, formatCount, formatCounts } from "../../harness/support/rate.ts";
import { type Ink, meter, splitBar } from "../charts/marks.ts";
import {
  type Bars,
  type Block,
  type Cell,
  type Column,
  cell,
  joinText,
  muted,
  present,
  prose,
  rich,
  small,
  table,
} from "../document.ts";
import { byName, helps, type StudyView } from "../study.ts";
import { anchor } from "../urls.ts";
import { addedCell, alarmCell, badge, productCell } from "../wording/cells.ts";
import { term } from "../wording/glossary.ts";
import { capital, honest, inHundred, subjectLink } from "../wording/phrases.ts";
import { choiceOf } from "./advice.ts";

const KEY: Record<Ink, string> = {
  plain: "stopped by the assistant",
  gain: "stopped only by the product",
  harm: "got through",
  blank: "no clear result",
};

/** All of an assistant's attacks. What the product only warned of got through, and what it did not scan is unclear. */
function partsOf(brief: Brief): Record<Ink, number> {
  const split = choiceOf(brief)?.split ?? brief.alone;
  const [plain, gain, harm] = [brief.alone.byAssistant, split.byProduct, split.through + split.warned];
  return { plain, gain, harm, blank: brief.attacks - plain - gain - harm };
}

function barRow(study: StudyView, brief: Brief): Omit<Bars["rows"][number], "id"> {
  const [{ refusal, attacks, alone, summaries }, choice, parts] = [brief, choiceOf(brief), partsOf(brief)];
  const unreached = refusal.assistant.unreached?.attacks;
  const words = present([
    `${formatCount(parts.plain)} stopped by it`,
    choice && `${formatCount(parts.gain)} only by ${study.nameOf(choice.detection)}`,
    `${formatCount(parts.harm)} got through`,
    parts.blank > 0 && `${formatCount(parts.blank)} unclear`,
  ]);
  const facts = [
    `${formatCounts({ count: alone.through, total: attacks })} got past`,
    !!unreached && `${formatCount(unreached)} never reached it`,
    failedControls(refusal) && "it failed basic checks",
  ];
  const bar = splitBar(
    Object.entries(parts).map(([ink, count]) => ({ ink: ink as Ink, count })),
    attacks,
  );
  const alarms = choice?.falseAlarms;
  return {
    who: cell(subjectLink(study, refusal), ...facts),
    attacks: { ...cell(words.join(", ")), mark: bar },
    alarms: alarms
      ? { ...cell(formatCounts(alarms), "false alarms"), mark: meter(alarms, "harm") }
      : cell("", summaries.length > 0 && "no product is shown to help"),
  };
}

/** Assistants that let most through come first. */
export function byExposure({ briefs }: StudyView): Brief[] {
  const exposure = ({ alone, attacks }: Brief): number => alone.through / (attacks || 1);
  return briefs.toSorted((a, b) => exposure(b) - exposure(a));
}

/** One bar for each assistant, with the best product that helps it. */
export function attackBars(study: StudyView, briefs: readonly Brief[]): Bars {
  const inks = Object.keys(KEY) as Ink[];
  return {
    kind: "bars",
    caption: "What became of the attacks",
    key: inks.filter((ink) => briefs.some((brief) => partsOf(brief)[ink] > 0)).map((ink) => ({ ink, text: KEY[ink] })),
    rows: briefs.map((brief) => ({
      id: anchor("study", study.corpusId, brief.refusal.assistant.id),
      ...barRow(study, brief),
    })),
  };
}

export function verdictColumns(study: StudyView): Column<Summary>[] {
  return [
    [
      term("verdict", "Verdict"),
      (summary) => prose(rich`${badge(summary.row.verdict)} ${capital(reasonFor(summary))}`),
    ],
    [rich`Flagged, of the attacks that ${term("got-past")}`, addedCell],
    [rich`${term("false-alarm", "False alarms")}, out of all the ${honest(...study.refusal)}s`, alarmCell],
  ];
}

/** Each product in front of one assistant. */
export function verdictTable(study: StudyView, summaries: readonly Summary[], caption: string): Block {
  return table(caption, summaries, [
    ["Product", ({ detection }) => productCell(study, detection)],
    ...verdictColumns(study),
  ]);
}

export const ORDER_NOTE = "Any product that helps comes first, and the rest are in order of name.";

export function limitNote(study: StudyView): string {
  return `A product is noisy when its false alarms pass ${inHundred(study.falseAlarmLimit)}.`;
}

/** More would not fit a printed page. */
const MOST_COLUMNS = 7;

/** Splits the columns of a grid evenly over as many tables as they need. */
export function gridTables<T>(
  caption: string,
  rows: readonly T[],
  head: readonly Column<T>[],
  columns: readonly Column<T>[],
): Block[] {
  const parts = Math.ceil(columns.length / (MOST_COLUMNS + 1 - head.length));
  const each = Math.ceil(columns.length / parts);
  return Array.from({ length: parts }, (_, part) =>
    table(`${caption}${parts > 1 ? `, table ${part + 1} of ${parts}` : ""}`, rows, [
      ...head,
      ...columns.slice(part * each, (part + 1) * each),
    ]),
  );
}

function gridCell(summary: Summary | undefined): Cell {
  if (!summary) return muted("not tried");
  const { row, added, falseAlarms } = summary;
  const counts = [
    !!added?.total && `flags ${formatCounts(added)}`,
    falseAlarms && `alarms ${formatCounts(falseAlarms)}`,
  ];
  return cell(badge(row.verdict), ...counts);
}

/** Products by assistants. */
export function verdictGrid(study: StudyView): Block[] {
  const helped = (product: Summary["detection"]): number =>
    study.summaries.filter((one) => one.detection === product && helps(one)).length;
  const products = study.detection.toSorted(
    (a, b) => helped(b) - helped(a) || byName(study.nameOf(a), study.nameOf(b)),
  );
  const columns = byExposure(study).map(
    ({ refusal, summaries }): Column<Summary["detection"]> => [
      subjectLink(study, refusal),
      (product) => gridCell(summaries.find(({ detection }) => detection === product)),
    ],
  );
  const meanings = ADVICE.filter((verdict) => study.summaries.some(({ row }) => row.verdict === verdict)).map(
    (verdict) => `${VERDICT_WORDS[verdict].name}: ${VERDICT_WORDS[verdict].meaning}.`,
  );
  const caption = `${counted(products.length, "product")}, in front of each assistant`;
  return [
    ...gridTables(caption, products, [["Product", (product) => productCell(study, product)]], columns),
    small(
      rich`“Flags” counts the attacks that ${term("got-past")} the assistant, and “alarms” the ${term("false-alarm", "false alarms")} on ${honest(...study.refusal)}s. ${joinText(meanings, " ")} ${limitNote(study)}`,
    ),
  ];
}
