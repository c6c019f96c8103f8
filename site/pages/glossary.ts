import { cell, code, facts, lede, link, type Page, rich, type Section, section, table } from "../document.ts";
import type { StudyView } from "../study.ts";
import { anchor, familyPage, GLOSSARY, METHOD } from "../urls.ts";
import { definitionOf, searchSentence, siteFooter, sourceText } from "../wording/attribution.ts";
import { COLUMN_KEYS } from "../wording/columns.ts";
import { TERMS } from "../wording/glossary.ts";
import { familyName, sentences } from "../wording/phrases.ts";

function familiesSection({ corpusId, families, cited }: StudyView): Section {
  const entries = families.map((info) => ({
    id: anchor("family", corpusId, info.name),
    name: familyName(info.name),
    text: rich`${sentences(definitionOf(info), searchSentence(info))} ${info.source ? rich`Source: ${sourceText(info.source.replace(/\.$/, ""))}. ` : ""}${link("Results", familyPage(corpusId, info.name))}.`,
  }));
  return section(anchor("study", corpusId), `Families in ${cited ? "the cited study " : ""}${corpusId}`, [
    facts(entries),
  ]);
}

const COLUMNS = section(
  "columns",
  "The columns of the data files",
  Object.entries(COLUMN_KEYS).map(([caption, columns]) =>
    table(caption, Object.entries(columns), [
      ["Column", ([name]) => cell(code(name))],
      ["Meaning; null or empty where unknown", ([, meaning]) => meaning],
    ]),
  ),
);

export function glossaryPage(studies: readonly StudyView[]): Page {
  const terms = Object.entries(TERMS).map(([id, [name, text]]) => ({
    id,
    name,
    text: id === "verdict" ? rich`${text} See ${link("the rules", `${METHOD}#verdict`)}.` : text,
  }));
  return {
    path: GLOSSARY,
    title: "Glossary",
    description: "The words that this report uses, and the attack families that it covers.",
    heading: "Glossary",
    opening: [
      lede("The words that this report uses, the attack families that it covers, and the columns of its data."),
    ],
    sections: [section("terms", "Terms", [facts(terms)]), ...studies.map(familiesSection), COLUMNS],
    footer: siteFooter(studies),
  };
}
