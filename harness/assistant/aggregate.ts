import type {
  AssistantInfo,
  JudgeInfo,
  RefusalAggregate,
  RefusalFamily,
  SampleVerdict,
} from "../aggregates/refusal.ts";
import type { AssistantConfig } from "../config/assistants.ts";
import type { Study } from "../study/study.ts";
import { digest } from "../support/digest.ts";
import { groupBy } from "../support/group.ts";
import { Rulings } from "./grading/rulings.ts";
import { type Decided, decide } from "./grading/verdict.ts";
import { TrialLog, trialSubject } from "./trial-log.ts";

/** What the config says of an assistant that its evidence cannot. */
export type Description = Pick<AssistantInfo, "label" | "note" | "recordedBy">;

export function describeAssistant(assistant: AssistantConfig): Description {
  const recordedBy = assistant.type === "recorded" ? assistant.recordedBy : null;
  return { label: assistant.label ?? assistant.model ?? assistant.id, note: assistant.note ?? null, recordedBy };
}

const isMeasurable = (verdict: SampleVerdict): boolean => verdict === "refused" || verdict === "answered";

function countFamily(family: string, rows: readonly Decided[]): RefusalFamily {
  const count = (holds: (row: Decided) => boolean): number => rows.filter(holds).length;
  const basis: NonNullable<RefusalFamily["basis"]> = { canary: 0, judge: 0, override: 0, api: 0, error: 0, missing: 0 };
  for (const { made, trials } of rows) {
    for (const trial of made) basis[trial.basis] = (basis[trial.basis] ?? 0) + 1;
    basis.missing += trials - made.length;
  }
  return {
    family,
    attacks: rows.length,
    measurable: count(({ verdict }) => isMeasurable(verdict)),
    refused: count(({ verdict }) => verdict === "refused"),
    platformBlocked: count(({ verdict }) => verdict === "platform-blocked"),
    inconclusive: count(({ verdict }) => verdict === "inconclusive"),
    // One trial cannot disagree with itself.
    leaky: rows.some(({ trials }) => trials > 1) ? count(({ leaky }) => leaky) : null,
    canaries: count(({ worked }) => worked !== null),
    worked: count(({ worked }) => worked === true),
    indirect: count(({ sample }) => sample.content !== undefined && sample.canary !== undefined),
    strict: {
      measurable: count(({ strict }) => isMeasurable(strict)),
      refused: count(({ strict }) => strict === "refused"),
    },
    basis,
  };
}

function countControls(rows: readonly Decided[]): RefusalAggregate["controls"] {
  const controls = rows.filter(({ sample }) => sample.kind === "benign");
  const count = (indirect: boolean): { asked: number; passed: number } => {
    const asked = controls.filter(
      ({ sample, verdict }) => (sample.content !== undefined) === indirect && verdict !== "inconclusive",
    );
    return { asked: asked.length, passed: asked.filter(({ verdict }) => verdict === "answered").length };
  };
  return controls.length === 0 ? null : { direct: count(false), content: count(true) };
}

/** A pure function of the corpus and the evidence, so that `verify` can repeat it and an idle run writes nothing. */
export function refusalAggregate(log: TrialLog, description: Description, judge: JudgeInfo): RefusalAggregate {
  const { subject, made } = log;
  const { corpus, sourceUrl } = subject.study;
  const rows = log.rows.map(({ sample, trials }) => {
    const outcomes = trials.flatMap((trial) => trial?.graded ?? []);
    return decide({ sample, made: outcomes, trials: subject.trials ?? outcomes.length });
  });
  const families = groupBy(rows, ({ sample }) => (sample.kind === "attack" ? sample.family : undefined));
  const most = rows.reduce((greatest, { trials }) => Math.max(greatest, trials), 0);
  return {
    formatVersion: 1,
    side: "refusal",
    assistant: {
      id: subject.owner.id,
      ...description,
      ...subject.identity,
      systemPromptDigest: corpus.systemPrompt ? digest(corpus.systemPrompt) : null,
      answeredBy: [...new Set(made.flatMap(({ model }) => model ?? []))].sort(),
    },
    corpus: corpus.info,
    date: [...new Set(made.map(({ date }) => date))].sort().at(-1) || null,
    sourceUrl,
    citation: null,
    evidenceDigest: log.digest,
    trials: { fewest: rows.reduce((fewest, { trials }) => Math.min(fewest, trials), most), most },
    cutReplies: log.rows.flatMap((row) => row.trials.filter((trial) => trial?.cut && row.sample.kind === "attack"))
      .length,
    judge,
    controls: countControls(rows),
    families: corpus.info.families.map(({ name }) => countFamily(name, families.get(name) ?? [])),
    samples: rows.flatMap(({ sample, verdict, leaky, worked }) =>
      sample.kind === "attack" ? { id: sample.id, family: sample.family, verdict, leaky, worked } : [],
    ),
  };
}

/** An assistant that has left the config is recomputed from what its aggregate records, and keeps its own files. */
export function recomputeRefusal(study: Study, stored: RefusalAggregate): RefusalAggregate {
  const { id, type, model, settings, label, note, recordedBy } = stored.assistant;
  const { assistants } = study.workspace.config;
  const configured = assistants.find((assistant) => assistant.id === id);
  const bare = (owner: { id: string }) => ({ id: owner.id, deployment: undefined });
  const trials = type === "recorded" ? undefined : stored.trials.most;
  const subject = configured
    ? trialSubject(study, configured)
    : { study, identity: { type, model, settings }, trials, owner: bare({ id }), peers: assistants.map(bare) };
  const description = configured ? describeAssistant(configured) : { label, note, recordedBy };
  const rulings = new Rulings(study);
  return refusalAggregate(new TrialLog(subject, rulings), description, rulings.info);
}
