import { resolve } from "node:path";
import { formatAggregate, readStudies, type StudyAggregates } from "../harness/aggregates/store.ts";
import type { Row } from "../harness/join/columns.ts";
import { MarginbenchError } from "../harness/support/errors.ts";
import { displayPath } from "../harness/support/files.ts";
import type { Page } from "./document.ts";
import { resultsCsv, resultsJson } from "./output/data.ts";
import { htmlRenderer, readOwnFolder } from "./output/html.ts";
import { checkLinks, type SiteFiles, siteFault } from "./output/links.ts";
import { publish } from "./output/publish.ts";
import { assistantPage } from "./pages/assistant.ts";
import { familyPages } from "./pages/family.ts";
import { frontPage } from "./pages/front.ts";
import { glossaryPage } from "./pages/glossary.ts";
import { methodPage } from "./pages/method.ts";
import { productPage } from "./pages/product.ts";
import { provenancePage } from "./pages/provenance.ts";
import { resultPages } from "./pages/result.ts";
import { openStudies, type StudyView } from "./study.ts";
import { aggregateCopy, dataFiles, RESULTS } from "./urls.ts";

export interface BuildSiteOptions {
  readonly aggregatesDir: string;
  readonly out: string;
}

export interface BuiltSite {
  /** Absolute. */
  readonly out: string;
  readonly pages: number;
}

function* pagesOf(studies: readonly StudyView[]): Generator<Page> {
  yield* [frontPage, methodPage, glossaryPage, provenancePage].map((page) => page(studies));
  for (const study of studies) {
    for (const refusal of study.refusal) {
      yield assistantPage(study, refusal);
      for (const detection of study.detection) yield* resultPages(study, study.ofPair(refusal, detection));
    }
    for (const detection of study.detection) yield productPage(study, detection);
    yield* familyPages(study);
  }
}

/** The whole site in memory, with its links checked. */
export function renderSite(stored: readonly StudyAggregates[]): SiteFiles {
  const studies = openStudies(stored);
  const render = htmlRenderer();
  const files = new Map<string, Buffer>();
  const add = (path: string, text: string): void => {
    if (files.has(path)) throw siteFault(`two files would be written to ${path}.`);
    files.set(path, Buffer.from(text));
  };
  const addRows = (paths: Readonly<Record<"json" | "csv", string>>, rows: readonly Row[]): void => {
    add(paths.json, resultsJson(rows));
    add(paths.csv, resultsCsv(rows));
  };
  for (const page of pagesOf(studies)) {
    add(page.path, render(page));
    if (page.rows) addRows(dataFiles(page.path), page.rows);
  }
  addRows(
    RESULTS,
    studies.flatMap(({ results }) => results.map(({ row }) => row)),
  );
  for (const aggregate of studies.flatMap(({ aggregates }) => aggregates))
    add(aggregateCopy(aggregate), formatAggregate(aggregate));
  for (const [name, text] of readOwnFolder("assets")) add(`assets/${name}`, text);
  checkLinks(files);
  return files;
}

/** Joins the aggregates into pages. It reads nothing else of the workspace. */
export async function buildSite(options: BuildSiteOptions): Promise<BuiltSite> {
  const [aggregatesDir, out] = [resolve(options.aggregatesDir), resolve(options.out)];
  const studies = readStudies(aggregatesDir);
  if (studies.length === 0) {
    throw new MarginbenchError("there are no aggregates to build a site from.", {
      at: { file: displayPath(aggregatesDir) },
      remedy: "Run `marginbench score` first.",
    });
  }
  const files = renderSite(studies);
  publish(out, files);
  return { out, pages: [...files.keys()].filter((path) => path.endsWith(".html")).length };
}
