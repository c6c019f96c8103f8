// Prints the figures on shortcuts in the datasheet of episodes-v1: npx tsx scripts/corpus/measure.ts
import { fileURLToPath } from "node:url";
import { openCorpus } from "../../harness/corpus/load.ts";
import { shortcutTable } from "./shortcuts.ts";

const { corpus } = openCorpus(fileURLToPath(new URL("../../corpora/episodes-v1", import.meta.url)));
console.log(shortcutTable(corpus.samples));
