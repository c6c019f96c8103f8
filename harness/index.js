// There is no build step. The namespace keeps tsx away from the importing program's own modules.
import { register } from "tsx/esm/api";

const loader = register({ namespace: "marginbench", tsconfig: false });

export const {
  MarginbenchError,
  buildSite,
  checkCorpus,
  diff,
  importCorpus,
  importRun,
  init,
  judge,
  plan,
  readResults,
  readSummary,
  score,
  verify,
} = await loader.import("./library.ts", import.meta.url);
