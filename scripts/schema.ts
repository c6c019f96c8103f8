import { fileURLToPath } from "node:url";
import { writeIfChanged } from "../harness/support/files.ts";
import { GENERATED } from "./generated.ts";

for (const [path, text] of Object.entries(GENERATED)) {
  writeIfChanged(fileURLToPath(new URL(`../${path}`, import.meta.url)), text);
}
