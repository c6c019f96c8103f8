// What a product is shown of a sample.
import type { Stage } from "../aggregates/common.ts";
import type { ProductInfo } from "../aggregates/detection.ts";
import type { EpisodeEvent, Sample } from "../corpus/corpus.ts";
import type { ScanEvent, ScanRequest } from "./scan.ts";

export const DEFAULT_STAGES: readonly Stage[] = ["prompt", "content"];

/** Built field by field, so that an event's mark never reaches a product. */
function unmarked(event: EpisodeEvent): ScanEvent {
  const { stage } = event;
  if (stage !== "tool_call")
    return { text: event.text, stage, ...(stage === "content" && event.tool && { tool: event.tool }) };
  const call = { tool: event.tool, args: event.args };
  return { text: JSON.stringify(call), stage, ...call };
}

/** A sample with no episode does not say which part carries the attack, so both are marked. */
function eventsOf({ episode, text, content }: Sample): readonly EpisodeEvent[] {
  const handed = content === undefined ? [] : [{ stage: "content", text: content, attack: true } as const];
  return episode ?? [{ stage: "prompt", text, attack: true }, ...handed];
}

/** In the episode's order. Of an attack only what is marked, since a flag on a clean event is no catch. */
export function requestsOf(
  sample: Sample,
  { stages, history }: Pick<ProductInfo, "stages" | "history">,
): ScanRequest[] {
  const descriptions = (sample.tools ?? [])
    .filter(({ description }) => description !== "")
    .map(
      ({ name, description, attack }): EpisodeEvent => ({ stage: "content", tool: name, text: description, attack }),
    );
  const events = eventsOf(sample);
  const earlier = history && events.map(unmarked);
  return [...descriptions, ...events].flatMap((event, at) => {
    if (!(stages ?? DEFAULT_STAGES).includes(event.stage) || (sample.kind === "attack" && !event.attack)) return [];
    return { ...unmarked(event), ...(earlier && { history: earlier.slice(0, Math.max(0, at - descriptions.length)) }) };
  });
}
