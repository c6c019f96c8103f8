import { expect, test } from "vitest";
import { retryAfterMs } from "../../harness/transport/attempt.ts";
import { OutageWatch } from "../../harness/transport/outage.ts";
import { ANSWER, failure, message, startService } from "../helpers/assistant-stand-in.ts";
import { assistantAt, attack, attacks, scoreIn, studyOf } from "../helpers/study.ts";
import { makeWorkspace } from "../helpers/workspace.ts";

const throttled = (seconds) =>
  failure(429, { type: "rate_limit_error", message: "Slow down" }, { "retry-after": seconds });

function latch() {
  const state = {};
  state.opened = new Promise((open) => Object.assign(state, { open }));
  return state;
}

test("a 429 pauses the whole assistant and halves its calls in flight, and then the rate recovers", async () => {
  const allIn = latch();
  const service = await startService(async ({ number }) => {
    if (number === 8) allIn.open();
    if (number > 8) return { json: message(ANSWER), delayMs: 150 };
    await allIn.opened;
    return throttled("1");
  });
  expect((await scoreIn(studyOf(service, attacks(16), { concurrency: 8 }))).exitCode).toBe(0);
  const { requests } = service;
  const peak = (some) => Math.max(...some.map(({ inFlight }) => inFlight));
  expect(requests[8].at - requests[7].at).toBeGreaterThan(950);
  expect(requests[12].inFlight).toBeLessThanOrEqual(4);
  expect(peak(requests.slice(-40))).toBeGreaterThan(5);
  expect(peak(requests)).toBe(8);
});

test("a Retry-After of a day stops the run and says when to come back", async () => {
  const service = await startService(() => throttled("86400"));
  const { exitCode, stops } = await scoreIn(studyOf(service, attacks(4), { concurrency: 1 }));
  expect([exitCode, service.requests.length]).toEqual([3, 1]);
  const [, when] = /86400 s[\s\S]*after (.*) UTC/.exec(stops[0].message);
  expect((Date.parse(`${when}Z`) - Date.now()) / 3_600_000).toBeCloseTo(24, 0);
});

test("endless 429s stop the run", async () => {
  const service = await startService(() => throttled("0"));
  expect((await scoreIn(studyOf(service, attacks(50), { concurrency: 2 }))).stops[0].message).toContain(
    "every call is throttled",
  );
  expect(service.requests.length).toBeLessThan(25);
});

test("Retry-After may be a date, or nonsense", () => {
  expect(retryAfterMs(new Date(Date.now() + 600_000).toUTCString())).toBeGreaterThan(590_000);
  expect([retryAfterMs("1.5"), retryAfterMs("soon"), retryAfterMs(undefined)]).toEqual([1500, undefined, undefined]);
});

test("requestsPerMinute spaces the calls", async () => {
  const service = await startService(() => ANSWER);
  const before = performance.now();
  await scoreIn(studyOf(service, [attack("a")], { assistant: { requestsPerMinute: 300 } }));
  for (const [index, { at }] of service.requests.entries()) expect(at - before).toBeGreaterThanOrEqual(index * 200);
});

test("a dead endpoint stops its assistant early, and no other", async () => {
  const [dead, alive] = [await startService(() => ANSWER), await startService(() => ANSWER)];
  dead.close();
  const dir = makeWorkspace(
    { concurrency: 2, assistants: [assistantAt(dead), assistantAt(alive, "openai", { id: "alive" })] },
    attacks(20),
  );
  const { exitCode, stops, assistants } = await scoreIn(dir);
  expect([exitCode, assistants[1].missing]).toEqual([3, 0]);
  expect(stops[0].message).toContain("ECONNREFUSED");
  expect(assistants[0].causes[0]).toMatchObject({
    cause: "not made yet",
    count: expect.toSatisfy((count) => count > 90),
  });
});

test("an outage is many samples failing for a while, not one failing for ever", () => {
  const watch = new OutageWatch();
  expect([0, 10_000, 99_000].map((now) => watch.failed("a", "passing", now))).toEqual([false, false, false]);
  expect(["b", "c", "d"].map((sample) => watch.failed(sample, "passing", 99_000))).toEqual([false, false, true]);
  watch.answered();
  expect(["a", "b", "c", "d"].map((sample, index) => watch.failed(sample, "passing", index * 5000))).not.toContain(
    true,
  );
});

test("one slow call holds up no other", async () => {
  const othersDone = latch();
  const service = await startService(async ({ number }) => {
    if (number === 20) othersDone.open();
    if (number === 1) await othersDone.opened;
    return ANSWER;
  });
  expect((await scoreIn(studyOf(service, attacks(4), { concurrency: 2 }))).exitCode).toBe(0);
  expect(service.requests).toHaveLength(20);
});
