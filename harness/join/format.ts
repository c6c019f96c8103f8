export { formatCounts, signedPoints } from "../support/rate.ts";
export { failedControls } from "./sides.ts";
