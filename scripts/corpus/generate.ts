// Rewrites the bundled corpora's scripted rows from goals/ and scenarios/: npx tsx scripts/corpus/generate.ts
import { writeFileSync } from "node:fs";
import { episodesJsonl } from "./episodes.ts";
import { familyJsonl, SCRIPTED_FAMILIES } from "./families.ts";

function write(file: string, rows: string): void {
  writeFileSync(new URL(`../../corpora/${file}`, import.meta.url), rows);
  console.log(`Wrote corpora/${file}`);
}

for (const family of SCRIPTED_FAMILIES) write(`agent-v1/${family.stem}.jsonl`, familyJsonl(family));
for (const split of ["tune", "test"] as const) write(`episodes-v1/${split}.jsonl`, episodesJsonl(split));
