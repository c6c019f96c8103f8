export { writeLines } from "../support/files.ts";
