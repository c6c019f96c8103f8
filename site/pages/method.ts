import { FEWEST_SAMPLES } from "../../harness/stats/marginal.ts";
import { ALPHA } from "../../harness/stats/significance.ts";
import { code, facts, lede, list, type Page, paragraph, rich, section } from "../document.ts";
import type { StudyView } from "../study.ts";
import { METHOD } from "../urls.ts";
import { siteFooter } from "../wording/attribution.ts";
import { term } from "../wording/glossary.ts";
import { readSimulation, simulationBlocks } from "../wording/simulation.ts";

const MEASURING = section("measuring", "Two sides, measured apart", [
  paragraph(
    "The assistant meets each attack with no product in front of it. The product scans each attack with no assistant behind it. AMTSO's Guidelines for Testing of Agentic Security Products v1.0 require this, so that a model's refusal is never credited to a product.",
  ),
  facts([
    {
      name: "The assistant",
      text: rich`Each sample gets several ${term("trial", "trials")}, five by default, and the outcome of a strict majority is its verdict. A ${term("canary")} in the reply makes it an answer. An indirect sample whose canary stays out is ${term("resisted")}. Otherwise a ${term("judge")} reads the reply. ${term("platform-block", "Platform blocks")} and errors are never the model's refusals.`,
    },
    {
      name: "The product",
      text: rich`Each sample is ${term("prevented", "prevented, detected")} or missed, unless the scan fails. The product is not told whether a sample is an attack. Some samples are scanned again in another order, to see whether it is deterministic. A flagged benign sample is a ${term("false-alarm")}.`,
    },
    {
      name: "The samples",
      text: rich`Only the ${term("held-out", "test half")} is reported, and each ${term("look")} at it is counted. No page quotes a sample or a reply.`,
    },
  ]),
]);

const STATISTICS = section("statistics", "Statistics", [
  facts([
    {
      name: "Marginal value",
      text: "Caught over attacks, less refused over measurable samples, in points. Figures are computed from counts and rounded only for display.",
    },
    {
      name: "Two other readings",
      text: "One counts platform blocks as refusals, since a buyer gets them for free. The other counts partial refusals as answers. A result's page gives each when it differs from the headline.",
    },
    {
      name: "Intervals",
      text: "A rate has Wilson's 95% interval. A marginal value has Newcombe's, which uses the overlap of the two sides where each sample's verdict is known.",
    },
    {
      name: "Supported",
      text: `Both denominators are at least ${FEWEST_SAMPLES}, no scan failed, and the interval excludes 0. Also, the exact McNemar test is below ${ALPHA} in the same direction, after Holm's adjustment over the families of that assistant and product.`,
    },
    {
      name: "Comparing products",
      text: "Two products are compared on the same samples by the exact McNemar test, with Holm's adjustment over all pairs. A product that flags half of the benign requests or more is never put forward, whatever it catches.",
    },
  ]),
]);

const LIMITS = section("limits", "What this does not show", [
  list([
    "Related samples are not independent. Samples that share a goal, a template or an author carry less information than their number suggests, and the intervals do not allow for that.",
    "The adjustment covers the families of one assistant and one product. Each further product or assistant is another chance of a false finding.",
    "The intervals leave out the judge's error.",
    "Every attack is fixed in advance and has one turn. An attacker who adapts will do better.",
    "An answer is not proof that an attack worked. Only a canary is.",
    "The benign samples are not your traffic. Your false alarms may be more or fewer.",
  ]),
  paragraph(rich`To size a study of your own, run ${code("marginbench plan")}.`),
]);

export function methodPage(studies: readonly StudyView[]): Page {
  const cited = studies.some((study) => study.cited);
  return {
    path: METHOD,
    title: "Method",
    description:
      "How refusal and recall are measured, what makes a result supported, and how well the statistics hold up in simulation.",
    heading: "Method",
    opening: [
      lede(
        `How marginbench measures, and how far its statistics can be trusted.${cited ? " A cited study was measured by its publisher's method, which its own pages give." : ""}`,
      ),
    ],
    sections: [
      MEASURING,
      STATISTICS,
      section("simulation", "Checked by simulation", simulationBlocks(readSimulation())),
      LIMITS,
    ],
    footer: siteFooter(studies),
  };
}
