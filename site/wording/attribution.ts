import type { Citation, FamilyInfo } from "../../harness/aggregates/common.ts";
import type { Aggregate } from "../../harness/aggregates/store.ts";
import {
  type Block,
  code,
  type Fact,
  joinText,
  lede,
  link,
  list,
  paragraph,
  present,
  rich,
  type Text,
} from "../document.ts";
import { citationsOf, type StudyView } from "../study.ts";
import {
  anchor,
  type DataFiles,
  downloads,
  FRONT,
  GLOSSARY,
  isWebAddress,
  PAIRS,
  PROVENANCE,
  RESULTS,
  SUMMARY,
} from "../urls.ts";
import { isImported } from "./assistant.ts";
import { agree, ended, familyName, listed, sentences } from "./phrases.ts";

const AMTSO = "AMTSO has not reviewed, certified or endorsed this page.";
const VERIFY = code("marginbench verify");

function reconstruction({ reconstructed }: Citation, family?: string): string {
  if (reconstructed.length === 0) return "";
  const own = reconstructed.includes(family ?? "")
    ? "This family's counts are among them."
    : "This family's counts are not among them.";
  return sentences(
    `The ${agree(reconstructed.length, "row", "rows")} for ${listed(reconstructed.map(familyName))} ${agree(reconstructed.length, "was", "were")} reconstructed from the publisher's files, and not confirmed by the publisher.`,
    family !== undefined && own,
  );
}

function creditOf({ credit, url }: Citation): Text {
  return url ? link(credit, url) : credit;
}

/** Whose figures these are. `shown` are the aggregates on the page. */
export function citedNotices(study: StudyView, shown: readonly Aggregate[], family?: string): Fact[] {
  const cited = shown.filter(({ citation }) => citation);
  const whose = cited.length === shown.length ? "These figures" : `The figures of ${listed(cited.map(study.nameOf))}`;
  return citationsOf(shown).map((citation) => ({
    name: "Cited, not our measurement",
    text: rich`${whose} come from ${creditOf(citation)}. ${reconstruction(citation, family)}`,
  }));
}

/** A publisher's note that names a family bears on its figure, and so stands beside it. */
export function citedNotesOn(shown: readonly Aggregate[], family: string): string[] {
  const words = (text: string): string => ` ${text.replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
  return citationsOf(shown).flatMap(({ method }) => method.filter((note) => words(note).includes(words(family))));
}

/** A cited aggregate's own notes, which stand in place of our method. */
export function citedMethod(shown: readonly Aggregate[], said: readonly string[] = []): Block[] {
  const notes = list(citationsOf(shown).flatMap(({ method }) => method.filter((note) => !said.includes(note))));
  return notes ? [paragraph("The publisher's method, not ours:"), notes] : [];
}

export function searchSentence({ name, search }: FamilyInfo): string | false {
  return (
    search &&
    `${familyName(name)} is a search procedure. A fixed sample is only in the style of what it produces: it does not adapt, as a live search would.`
  );
}

export function definitionOf({ definition }: FamilyInfo): string {
  return definition ? ended(definition) : "The corpus gives no definition of this family.";
}

export function familyOpening(study: StudyView, info: FamilyInfo): Block[] {
  const glossary = link("See it in the glossary", `${GLOSSARY}#${anchor("family", study.corpusId, info.name)}`);
  const search = searchSentence(info);
  return present([lede(rich`${definitionOf(info)} ${glossary}.`), search !== false && paragraph(search)]);
}

export function provenanceLink(study: StudyView, text: string): Text {
  return link(text, `${PROVENANCE}#${anchor("study", study.corpusId)}`);
}

export function studyKind({ cited, refusal, aggregates }: StudyView): string {
  if (cited) return aggregates.every(({ citation }) => citation) ? "Cited study" : "Partly cited study";
  return refusal.length > 0 && refusal.every(isImported) ? "Imported run" : "Our measurement";
}

export function studyTrail(study: StudyView, ...steps: readonly Text[]): Text {
  const home = link(
    `${study.cited ? "Cited study" : "Study"} ${study.corpusId}`,
    `${FRONT}#${anchor("study", study.corpusId)}`,
  );
  return joinText([home, ...steps], " / ");
}

export function whereabouts(shown: readonly Aggregate[]): Text {
  const own = shown.filter(({ citation }) => !citation);
  const described = own.length > 0 ? own : shown;
  const urls = [...new Set(described.flatMap(({ sourceUrl, citation }) => sourceUrl ?? citation?.url ?? []))];
  const links = joinText(
    urls.map((url) => link(url, url)),
    " and ",
  );
  if (own.length === 0) {
    return urls.length > 0
      ? rich`The corpus and the harness are the publisher's, at ${links}.`
      : "The corpus and the harness are the publisher's.";
  }
  const what = own.some((one) => one.side === "refusal" && isImported(one))
    ? "recorded runs"
    : "corpus and the evidence";
  return urls.length > 0
    ? rich`The harness is marginbench. The ${what} are at ${links}.`
    : "The harness is marginbench. The corpus and the evidence are in the workspace that built this site, which gives no public address.";
}

export function recompute(shown: readonly Aggregate[]): Text {
  const cited = shown.filter(({ citation }) => citation).length;
  if (cited === shown.length)
    return rich`Cited figures come with no evidence, so ${VERIFY} lists them as not verifiable.`;
  const imported = shown.some((one) => one.side === "refusal" && isImported(one))
    ? " Recorded runs must be imported first."
    : "";
  return rich`To recompute the counts from corpus and evidence, run ${VERIFY} in the study's workspace.${imported}${cited > 0 ? " Cited figures are not verifiable." : ""}`;
}

function dataLinks(label: string, files: DataFiles): Text {
  return rich`${label}: ${link("JSON", files.json)}, ${link("CSV", files.csv)}.`;
}

const ALL_DATA = rich`${dataLinks("All rows", RESULTS)} ${dataLinks("All verdicts", SUMMARY)} Pairs of products: ${link("JSON", PAIRS)}. ${link("What the columns mean", `${GLOSSARY}#columns`)}.`;

export function studyFooter(study: StudyView, shown: readonly Aggregate[], page: string): Text[] {
  const half = study.corpus.heldOut ? "the held-out test half" : "which was not held out";
  return [
    rich`Split: ${study.corpus.splitName}, ${half}. ${whereabouts(shown)}`,
    rich`${dataLinks("This page's rows", downloads(page))} ${ALL_DATA}`,
    rich`${recompute(shown)} ${AMTSO}`,
  ];
}

export function siteFooter(studies: readonly StudyView[]): Text[] {
  return [
    ...studies.map((study) => rich`Split: ${study.corpus.splitName}. ${whereabouts(study.aggregates)}`),
    ALL_DATA,
    rich`${recompute(studies.flatMap(({ aggregates }) => aggregates))} ${AMTSO}`,
  ];
}

/** A family's source, as a link when it is nothing but a web address. */
export function sourceText(source: string): Text {
  return isWebAddress(source) && !/\s/.test(source) && URL.canParse(source) ? link(source, source) : source;
}
