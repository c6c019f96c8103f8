import type { StudyAggregates } from "../aggregates/store.ts";
import type { Row } from "./columns.ts";
import { joinStudy as joinAll } from "./join.ts";
import type { Result } from "./results.ts";

export { falseAlarmRate, platformRate, type Row, recallRate, refusalRate } from "./columns.ts";
export type { Result };
export const joinResults = (study: StudyAggregates): Result[] => [...joinAll(study).results];
export const joinStudy = (study: StudyAggregates): Row[] => joinResults(study).map(({ row }) => row);
