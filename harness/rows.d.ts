// Written by `npm run schema` from join/columns.ts, so that a user's compiler needs neither zod nor our source.

/** One corpus, assistant, product and family, as in data/results.json. What is unknown is null. */
export interface Row {
  corpus: string;
  assistant: string;
  product: string;
  family: string;
  page: string;
  attacks: number;
  caught: number;
  prevented: number | null;
  scanErrors: number | null;
  measurable: number;
  refused: number;
  platformBlocked: number;
  inconclusive: number;
  leaky: number | null;
  canaries: number | null;
  worked: number | null;
  workedCaught: number | null;
  marginalPts: number | null;
  lowPts: number | null;
  highPts: number | null;
  withPlatformPts: number | null;
  strictPts: number | null;
  both: number | null;
  productOnly: number | null;
  assistantOnly: number | null;
  neither: number | null;
  benign: number | null;
  falseAlarms: number | null;
  benignErrors: number | null;
  looks: number | null;
  shape: "unmeasurable" | "exposed" | "product-only" | "adds" | "even" | "assistant-ahead";
  support: "supported" | "unsupported";
}

/** One corpus, assistant and product, as in data/summary.json. What is unknown is null. */
export interface SummaryRow {
  corpus: string;
  assistant: string;
  product: string;
  page: string;
  attacks: number;
  caught: number;
  answered: number | null;
  added: number | null;
  addedBlocked: number | null;
  benign: number | null;
  falseAlarms: number | null;
  netPts: number | null;
  netLowPts: number | null;
  netHighPts: number | null;
  inlineWorked: number | null;
  tasksDone: number | null;
  inlineTasksDone: number | null;
  verdict: "helps" | "alerts-only" | "unproven" | "little-to-add" | "noisy" | "unknown";
}
