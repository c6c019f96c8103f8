import type { RefusalFamily } from "../../harness/aggregates/refusal.ts";
import type { Aggregate } from "../../harness/aggregates/store.ts";
import type { Row } from "../../harness/join/columns.ts";
import { formatCounts, signedPoints } from "../../harness/join/format.ts";
import { wilson } from "../../harness/stats/intervals.ts";
import { formatCount, type Rate, round } from "../../harness/support/rate.ts";
import { link, type Maybe, present, type Text } from "../document.ts";
import type { StudyView } from "../study.ts";
import { familyPage, subjectPage } from "../urls.ts";

export function sentences(...parts: readonly Maybe<string>[]): string {
  return present(parts).join(" ");
}

/** Users' text, ended so that another sentence can follow. */
export function ended(text: string): string {
  return /[.!?…。]["'”’)]?$/.test(text.trim()) ? text.trim() : `${text.trim()}.`;
}

/** "a, b and c" */
export function listed(items: readonly string[]): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

export function agree(count: number, singular: string, plural: string): string {
  return count === 1 ? singular : plural;
}

/** "+75 points", "−1 point" */
export function points(value: number): string {
  const figure = signedPoints(value);
  return `${figure} ${/^.1$/.test(figure) ? "point" : "points"}`;
}

/** "−6 to +41" */
export function intervalOf({ lowPts, highPts }: Row): string | null {
  return lowPts === null || highPts === null ? null : `${signedPoints(lowPts)} to ${signedPoints(highPts)}`;
}

/** A share as so many in `scale`. It keeps a decimal rather than call some none, or nearly all all. */
function scaled(share: number, scale: number): string {
  const decimals = [0, 1, 2, 3].find((places) => ![0, scale].includes(round(share * scale, places))) ?? 0;
  const value = round(share * scale, decimals);
  return decimals === 0 ? formatCount(value) : value.toFixed(decimals);
}

export function wilsonRange(rate: Rate, scale: number): string {
  const { low, high } = wilson(rate);
  return `95% interval ${scaled(low, scale)} to ${scaled(high, scale)}`;
}

/** "62 per 1,000" */
export function perThousand(rate: Rate): string {
  return `${scaled(rate.count / rate.total, 1000)} per 1,000`;
}

/** "62 per 1,000 benign requests (13 of 210; 95% interval 37 to 103)" */
export function alarmCost(rate: Rate): string {
  return `${perThousand(rate)} benign requests (${formatCounts(rate)}; ${wilsonRange(rate, 1000)})`;
}

/** An indirect sample is resisted, not refused. */
export function refusedVerb({ indirect, attacks }: Pick<RefusalFamily, "indirect" | "attacks">): string {
  if (!indirect) return "refused";
  return indirect === attacks ? "resisted" : "refused or resisted";
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A name with nothing visible in it is shown in quotes. */
export function familyName(name: string): string {
  return /[^\s\p{Cf}]/u.test(name) ? name : JSON.stringify(name);
}

const MOST_NAMED = 12;

export function familyList(names: readonly string[]): string {
  const named = names.map(familyName);
  return listed(
    named.length > MOST_NAMED ? [...named.slice(0, MOST_NAMED - 2), `${named.length - MOST_NAMED + 2} more`] : named,
  );
}

export function familyLink(corpus: string, family: string): Text {
  return link(familyName(family), familyPage(corpus, family));
}

export function subjectLink(study: StudyView, aggregate: Aggregate): Text {
  return link(study.nameOf(aggregate), subjectPage(aggregate));
}
