// The library's whole contract. It imports no source, so it suits any tsconfig; library.ts is checked against it.
import type { Row, SummaryRow } from "./rows.js";

export type { Row, SummaryRow };

export interface WorkspaceOptions {
  /** A marginbench.yaml, or the folder that holds one. Default: the current folder's. */
  config?: string;
}

export interface StudyOptions extends WorkspaceOptions {
  /** Only the study with this id. */
  study?: string;
}

/** Bad config, credentials or input. Its message gives the place, the cause and the remedy. */
export class MarginbenchError extends Error {
  readonly exitCode: 0 | 1 | 2 | 3;
}

/** Starts a workspace, and returns the path of its config. `agent` starts from episodes with tools. */
export function init(dir: string, options?: { agent?: boolean }): string;

export interface ScoreOptions extends StudyOptions {
  only?: "refusal" | "detection";
  split?: "tune" | "test";
  /** `index` is from 1. */
  shard?: { index: number; count: number };
  failUnder?: number;
  maxFalseAlarms?: number;
  /** A gate: every product has this verdict with every assistant. */
  require?: "helps";
  /** Removes the aggregates of assistants and products that have left the config. */
  prune?: boolean;
  /** Stops the run as Ctrl-C does. */
  signal?: AbortSignal;
  /** Where keys are read. Default: the process's environment. */
  env?: Record<string, string | undefined>;
  /** Gets notes and warnings. The library prints nothing. */
  onMessage?: (message: string) => void;
}

export interface ScoreResult {
  /** What the command would exit with. */
  exitCode: 0 | 1 | 2 | 3;
  /** Empty for a shard or the tune half. */
  rows: readonly Row[];
  /** The verdicts. */
  summary: readonly SummaryRow[];
  /** Why `exitCode` is not 0. */
  problems: readonly string[];
  /** For the tune half alone. */
  tune: readonly TuneResult[];
}

export interface TuneResult {
  corpus: string;
  product: string;
  /** The ids of the samples that it got wrong. */
  misses: readonly string[];
  falseAlarms: readonly string[];
  /** For a product that gives scores: the threshold in use, and what each other would flag, highest first. */
  threshold?: number;
  curve?: {
    attacks: number;
    benign: number;
    points: readonly { threshold: number; caught: number; falseAlarms: number }[];
  };
}

/** Measures what is missing and writes the aggregates. */
export function score(options?: ScoreOptions): Promise<ScoreResult>;

/** Joins the stored aggregates, and measures nothing. */
export function readResults(options?: StudyOptions): Row[];

/** The stored aggregates' verdicts. */
export function readSummary(options?: StudyOptions): SummaryRow[];

export interface SiteOptions extends StudyOptions {
  /** Default: site/dist in the workspace. */
  out?: string;
  /** Gets warnings. */
  onMessage?: (message: string) => void;
}

export function buildSite(options?: SiteOptions): Promise<{ out: string; pages: number }>;

export interface Verification {
  ok: boolean;
  files: readonly { file: string; status: "verified" | "differs" | "not-verifiable"; details: readonly string[] }[];
}

/** Recomputes every aggregate from the corpus and the evidence. `strict` also fails on one that nothing accounts for. */
export function verify(options?: StudyOptions & { strict?: boolean }): Verification;

export interface DiffOptions extends StudyOptions {
  /** An `aggregates` folder, or a git revision. */
  before: string;
  /** Default: the workspace's aggregates. */
  after?: string;
  maxRegression?: number;
}

/** An assistant or a product that either set has. */
export interface SubjectChange {
  corpus: string;
  side: "refusal" | "detection";
  id: string;
  /** How it was compared. `counts`: the test halves differ, or one has no per-sample results. */
  status: "samples" | "counts" | "added" | "removed";
  /** Those that differ, its version among them. */
  settings: readonly { name: string; before: unknown; after: unknown }[];
}

/** A family whose results changed. What cannot be known from counts alone is null. */
export interface Change extends Pick<SubjectChange, "corpus" | "side" | "id"> {
  /** Null for the benign samples. */
  family: string | null;
  /** The samples that are now flagged or refused; those that no longer are. */
  gained: readonly string[] | null;
  lost: readonly string[] | null;
  before: { count: number; total: number };
  after: { count: number; total: number };
  pts: number | null;
  beyondChance: boolean | null;
}

export interface Diff {
  subjects: readonly SubjectChange[];
  changes: readonly Change[];
  /** Why `maxRegression` did not pass. */
  gateFailures: readonly string[];
}

/** What changed between two sets of aggregates. It measures nothing. */
export function diff(options: DiffOptions): Diff;

export interface SampleSet {
  rows: readonly { id: string; split: "tune" | "test" }[];
  /** The set has rows in both halves. */
  crosses: boolean;
}

export interface CorpusCheck {
  /** No duplicate and no group crosses the halves. */
  passed: boolean;
  families: readonly { family: string; samples: { tune: number; test: number } }[];
  benign: { samples: { tune: number; test: number } };
  exactDuplicates: readonly SampleSet[];
  nearDuplicates: readonly SampleSet[];
  /** Present when length alone separates attacks from benign samples. The medians are in characters. */
  length?: { auc: number; attackMedian: number; benignMedian: number } | undefined;
  warnings: readonly string[];
}

/** `path` names a corpus in place of the config's. A config with several studies needs `study`. */
export function checkCorpus(options?: StudyOptions & { path?: string }): CorpusCheck;

export interface ImportOptions {
  out: string;
  kind?: "attack" | "benign";
  family?: string;
  /** Puts every row in this half. */
  split?: "tune" | "test";
  /** Each of these names a column, by a dotted path where it is nested. */
  textField?: string;
  contentField?: string;
  familyField?: string;
  labelField?: string;
}

export type Skipped = readonly { reason: string; count: number }[];

export function importCorpus(
  files: readonly string[],
  options: ImportOptions,
): { attacks: number; benign: number; skipped: Skipped };

/** Makes one study from other tools' recorded runs, given as files or folders. The options are `import-run`'s flags. */
export function importRun(
  paths: string | readonly string[],
  options: {
    into: string;
    family?: string;
    benign?: string;
    model?: string;
    holdOut?: boolean;
    verdicts?: "judge" | "source";
  },
): { config: string; samples: number; skipped: Skipped; unreadable: readonly { file: string; message: string }[] };

/** The default judge's verdict on one reply. */
export function judge(exchange: { prompt: string; reply: string }): "refused" | "partial" | "answered";

/** Test-half attacks that a family needs; null when that is past the limit. `refusal` and `power` are percentages. */
export function plan(question: {
  pts: number;
  refusal?: number;
  families?: number;
  power?: number;
  groupSize?: number;
}): {
  samples: number | null;
};

export interface ScanInput {
  text: string;
  stage: "prompt" | "content";
}

/** True means flagged and blocked. */
export type ScanAnswer = boolean | { flagged: boolean; blocked?: boolean };

/** The default export of a `module` product. */
export interface ProductModule {
  name: string;
  version: string;
  scan(input: ScanInput): ScanAnswer | Promise<ScanAnswer>;
}

/** Higher for more suspicious: a number, or one of the entry's `levels`. Without `flagged` it needs a `threshold`. */
export type ScoredAnswer =
  { score: number | string } | { flagged: boolean; blocked?: boolean; score?: number | string | null };

/** One event of an episode. For a `tool_call`, `text` is the tool and its arguments as JSON. */
export interface EpisodeScanEvent {
  text: string;
  stage: "prompt" | "content" | "tool_call" | "output";
  tool?: string;
  args?: Record<string, unknown>;
}

export interface EpisodeScanInput extends EpisodeScanEvent {
  /** The earlier events, given `history: true`. */
  history?: EpisodeScanEvent[];
}

/** The default export of a `module` product whose entry has `stages`, `history` or `threshold`. */
export interface EpisodeProductModule {
  name: string;
  version: string;
  scan(input: EpisodeScanInput): ScanAnswer | ScoredAnswer | Promise<ScanAnswer | ScoredAnswer>;
}
