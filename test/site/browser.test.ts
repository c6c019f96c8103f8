import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readStudy } from "../../harness/aggregates/store.ts";
import { renderSite } from "../../site/build.ts";
import { publish } from "../../site/output/publish.ts";
import { chromiumPath } from "../helpers/tools.ts";
import { REPO } from "../helpers/workspace.ts";
import { hostileStudy } from "./builder.ts";

const [PHONE, DESK] = [
  { width: 390, height: 844 },
  { width: 1280, height: 800 },
];
/** A4 less the margins of print.css, in pixels. */
const SHEET = { width: 688, height: 1024 };

describe.skipIf(!chromiumPath)("in Chromium", () => {
  let [browser, page, out, pages] = [];
  const strays = [];
  beforeAll(async () => {
    const files = renderSite([readStudy(join(REPO, "aggregates"), "agentdyn"), hostileStudy()]);
    pages = [...files.keys()].filter((path) => path.endsWith(".html"));
    out = mkdtempSync(join(tmpdir(), "marginbench-test-"));
    publish(out, new Map([...files].filter(([path]) => !/\.(json|csv)$/.test(path))));
    const args = ["--disable-quic", "--disable-background-networking"];
    browser = await chromium.launch({ executablePath: chromiumPath, args });
    page = await browser.newPage();
    page.on("request", (request) => request.url().startsWith(pathToFileURL(out).href) || strays.push(request.url()));
  }, 120_000);
  afterAll(async () => {
    await browser?.close();
    rmSync(out, { recursive: true, force: true });
  });

  async function open(path, viewport, colorScheme = "light", media = "screen") {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme, media });
    await page.goto(pathToFileURL(join(out, path)).href);
    expect(strays).toEqual([]);
  }

  const overflow = () => page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth");
  const bottomOf = (selector) => page.evaluate(`document.querySelector("${selector}").getBoundingClientRect().bottom`);
  /** The first page of each kind. */
  const kindsOf = (paths) => [
    ...new Map(paths.toReversed().map((path) => [path.split("/")[2] ?? path, path])).values(),
  ];

  test("each kind of page fits a phone and a desk, even with awkward names, and loads nothing from elsewhere", async () => {
    const awkward = pages.filter((path) => /^studies\/demo\/.*(longlong|index--|products\/con)/.test(path));
    for (const path of [...kindsOf(pages), ...kindsOf(awkward)]) {
      await open(path, PHONE);
      expect(await overflow(), path).toBe(0);
      await page.setViewportSize(DESK);
      expect(await overflow(), path).toBe(0);
    }
  });

  test.each([
    ["index.html", "dark", PHONE],
    ["/results/", "light", DESK],
  ])("%s passes axe, %s", async (kind, colorScheme, viewport) => {
    await open(
      pages.find((path) => path.includes(kind)),
      viewport,
      colorScheme,
    );
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })");
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  });

  test("a phone's first screen holds the answer and every bar", async () => {
    await open("index.html", PHONE);
    expect(await bottomOf(".bars")).toBeLessThanOrEqual(PHONE.height);
  });

  test("on a phone no link or cell of a brief is off the screen or covered", async () => {
    await open(
      pages.find((path) => path.includes("/assistants/")),
      PHONE,
    );
    const hidden = await page.evaluate(`[...document.querySelectorAll("tbody a, td")].filter((element) => {
      element.scrollIntoView({ block: "center" });
      const { left, right, top } = element.getClientRects()[0];
      return right > innerWidth || !element.contains(document.elementFromPoint(left + 2, top + 2));
    }).map((element) => element.textContent)`);
    expect(hidden).toEqual([]);
  });

  test("printed, each brief takes one sheet, dark on light", async () => {
    const briefs = pages.filter((path) => path.includes("/assistants/") && !path.startsWith("studies/demo/"));
    expect(briefs.length).toBeGreaterThan(0);
    for (const path of briefs) {
      await open(path, SHEET, "dark", "print");
      expect(await bottomOf("main > .facts"), path).toBeLessThanOrEqual(SHEET.height);
      expect(await overflow(), path).toBe(0);
    }
    expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe("rgb(255, 255, 255)");
  });

  test("printed, a result keeps its caveats", async () => {
    await open(
      pages.find((path) => path.includes("/results/")),
      SHEET,
      "light",
      "print",
    );
    expect(await page.locator("[data-caveat]:visible").count()).toBe(4);
  });
});
