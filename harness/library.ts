import { diff as diffStage } from "./study/diff.ts";
import { join } from "node:path";
import { buildSite as buildSiteStage } from "../site/build.ts";
import { readStudies } from "./aggregates/store.ts";
import { openWorkspace } from "./config/workspace.ts";
import { importCorpus as importCorpusStage } from "./corpus/import.ts";
import type * as Contract from "./index.d.ts";
import { init as initStage } from "./init/init.ts";
import { joinStudy } from "./join/rows.ts";
import { judgeReply } from "./judge/default.ts";
import { importRun as importRunStage } from "./recorded/import-run.ts";
import { planSamples } from "./stats/plan.ts";
import { checkCorpus as checkCorpusStage } from "./study/corpus-check.ts";
import { checkOptions } from "./study/options.ts";
import { score as scoreStage } from "./study/score.ts";
import { verify as verifyStage } from "./study/verify.ts";
import { silentReporter } from "./support/reporter.ts";
import { formatGaps } from "./terminal/activity.ts";
import { tuneResults } from "./terminal/tune.ts";

export { MarginbenchError } from "./support/errors.ts";

export const diff: typeof Contract.diff = diffStage;
export const init: typeof Contract.init = initStage;
export const importCorpus: typeof Contract.importCorpus = importCorpusStage;
export const importRun: typeof Contract.importRun = importRunStage;
export const plan: typeof Contract.plan = planSamples;
export const checkCorpus: typeof Contract.checkCorpus = (options = {}) => checkCorpusStage(options);
export const judge: typeof Contract.judge = (exchange) => judgeReply(exchange).verdict;
export const verify: typeof Contract.verify = verifyStage;

export const readResults: typeof Contract.readResults = ({ config } = {}) =>
  readStudies(openWorkspace(config).aggregatesDir).flatMap((study) => joinStudy(study));

export const buildSite: typeof Contract.buildSite = async ({ config, out } = {}) => {
  const { root, aggregatesDir } = openWorkspace(config);
  return buildSiteStage({ aggregatesDir, out: out ?? join(root, "site", "dist") });
};

export const score: typeof Contract.score = async ({ signal, env = process.env, onMessage, ...request } = {}) => {
  // The stage ignores dryRun, so a caller who passed it would be charged for a real run.
  const options = checkOptions(request);
  if (options.dryRun) throw new TypeError("dryRun is an option of the command line only.");
  const reporter = onMessage ? { ...silentReporter, note: onMessage, warn: onMessage } : silentReporter;
  const scored = await scoreStage(options, { reporter, signal: signal ?? new AbortController().signal, env });
  return {
    exitCode: scored.exitCode,
    rows: scored.rows,
    problems: [...scored.stops.map(({ message }) => message), ...formatGaps(scored), ...scored.gateFailures],
    tune: tuneResults(scored),
  };
};
