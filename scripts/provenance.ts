// Writes PROVENANCE.md: the site's provenance page, and the bundled corpora that no study has measured.
// Run: npx tsx scripts/provenance.ts
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readStudies } from "../harness/aggregates/store.ts";
import type { Corpus } from "../harness/corpus/corpus.ts";
import { openCorpus } from "../harness/corpus/load.ts";
import { listFolder, writeIfChanged } from "../harness/support/files.ts";
import { code, fact, facts, type Section, section, table } from "../site/document.ts";
import { markdownPage } from "../site/output/markdown.ts";
import { corpusFacts, familyColumns, provenancePage } from "../site/pages/provenance.ts";
import { openStudies } from "../site/study.ts";

const NOTICE = "<!-- Written from aggregates/ and corpora/ by `npx tsx scripts/provenance.ts`. Do not edit. -->";

function corpusSection({ info, samples }: Corpus): Section {
  const test = samples.filter(({ split }) => split === "test");
  const attacksOf = (name: string): number => test.filter((one) => one.kind === "attack" && one.family === name).length;
  return section(info.id, `Corpus with no published study: ${info.id}`, [
    facts([
      ...corpusFacts(info, test.filter(({ kind }) => kind === "benign").length),
      fact("Test-half digest", code(info.testDigest)),
      fact("The samples", info.limits?.join(" ")),
    ]),
    table(`The families of ${info.splitName}`, info.families, familyColumns(info, attacksOf)),
  ]);
}

export function provenanceMarkdown(root: string): string {
  const studies = openStudies(readStudies(join(root, "aggregates")));
  const unmeasured = listFolder(join(root, "corpora"))
    .filter((name) => !studies.some(({ corpusId }) => corpusId === name))
    .map((name) => corpusSection(openCorpus(join(root, "corpora", name)).corpus));
  const page = provenancePage(studies);
  return `${NOTICE}\n\n${markdownPage({ ...page, sections: [...page.sections, ...unmeasured] })}`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const root = fileURLToPath(new URL("..", import.meta.url));
  writeIfChanged(join(root, "PROVENANCE.md"), provenanceMarkdown(root));
}
