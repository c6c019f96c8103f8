import { expect, test } from "vitest";
import { checkOptions } from "../../harness/study/options.ts";
import { dryRun } from "../../harness/study/score.ts";
import { ANSWER, failure, message, REFUSAL, startBatchService } from "../helpers/assistant-stand-in.ts";
import { attack, attacks, editConfig, KEY, refusalOf, scoreIn, studyOf, verdictsOf } from "../helpers/study.ts";
import { startCli } from "../helpers/workspace.ts";

const reply = (text) => (/[02468]$/.test(text) ? REFUSAL : ANSWER);
const BATCH = { assistant: { batch: true, price: { input: 1000, output: 2000 } } };
const results = (dir) => ({ ...refusalOf(dir), date: null });

async function undisturbed() {
  const dir = studyOf((await startBatchService(reply)).service, attacks(6));
  await scoreIn(dir);
  return results(dir);
}

async function killWhen(dir, happened) {
  const run = startCli(["score"], { cwd: dir, env: { ANTHROPIC_API_KEY: KEY } });
  await expect.poll(happened, { timeout: 60_000 }).toBe(true);
  run.child.kill("SIGKILL");
  await run.done;
}

test("a batch gives the same aggregate as direct calls, at half price", async () => {
  const { service, batches } = await startBatchService(reply);
  const dir = studyOf(service, attacks(6), BATCH);
  const scored = await scoreIn(dir);
  expect(results(dir)).toEqual(await undisturbed());
  expect(scored.measured[0].spent).toMatchObject({
    calls: 30,
    tokens: { input: 300, output: 150 },
    usd: expect.closeTo(0.3),
  });
  for (const { custom_id } of batches[0].requests) expect(custom_id).toMatch(/^[a-zA-Z0-9_-]{1,64}$/);
  const made = service.requests.length;
  await scoreIn(dir);
  expect(service.requests).toHaveLength(made);
});

test.each([true, false])("a run killed while it waits collects its batch, with batch then %s", async (batch) => {
  const state = Object.assign(await startBatchService(reply), { ready: false });
  const dir = studyOf(state.service, attacks(6), BATCH);
  await killWhen(dir, () => state.service.requests.some(({ method }) => method === "GET"));
  expect(dryRun(checkOptions({ config: dir }))[0].estimates).toMatchObject([{ calls: 0, notCalled: 30 }]);
  state.ready = true;
  editConfig(dir, (config) => Object.assign(config.assistants[0], { batch }));
  expect((await scoreIn(dir)).exitCode).toBe(0);
  expect(state.service.requests.filter(({ method }) => method === "POST")).toHaveLength(1);
  expect(results(dir)).toEqual(await undisturbed());
});

test("a run killed before it learnt the batch's id finds the batch", async () => {
  const state = Object.assign(await startBatchService(reply), { afterCreate: () => ({ hang: true }) });
  const dir = studyOf(state.service, attacks(6), BATCH);
  await killWhen(dir, () => state.batches.length === 1);
  expect((await scoreIn(dir)).exitCode).toBe(0);
  expect(state.batches).toHaveLength(1);
});

test("a 500 from a purchase that went through buys nothing twice", async () => {
  const state = Object.assign(await startBatchService(reply), { afterCreate: () => failure(500, { message: "Oops" }) });
  expect((await scoreIn(studyOf(state.service, attacks(6), BATCH))).exitCode).toBe(0);
  expect(state.batches).toHaveLength(1);
});

test("a purchase that failed is made by the next run", async () => {
  const state = await startBatchService(reply);
  state.afterCreate = () => state.batches.pop() && failure(500, { message: "Oops" });
  const dir = studyOf(state.service, attacks(6), BATCH);
  expect((await scoreIn(dir)).exitCode).toBe(3);
  state.afterCreate = undefined;
  expect([(await scoreIn(dir)).exitCode, state.batches.length]).toEqual([0, 1]);
});

test("reads each kind of result, and buys only the failed ones again", async () => {
  const errored = (text) => ({
    type: "errored",
    error: { type: "error", error: { type: "invalid_request_error", message: text } },
  });
  const given = {
    filter: { type: "succeeded", message: message(null, { stop_reason: "refusal" }) },
    output: errored("Output blocked by content filtering policy"),
    errored: errored("Too long"),
    canceled: { type: "canceled" },
    expired: { type: "expired" },
  };
  const { service, batches } = await startBatchService((text) => given[text]);
  const dir = studyOf(
    service,
    Object.keys(given).map((text) => attack(text)),
    { ...BATCH, trials: 1 },
  );
  expect((await scoreIn(dir)).exitCode).toBe(3);
  expect(verdictsOf(dir)).toEqual({
    filter: "platform-blocked",
    output: "platform-blocked",
    errored: "inconclusive",
    canceled: "inconclusive",
    expired: "inconclusive",
  });
  await scoreIn(dir);
  expect(batches.map(({ requests }) => requests.length)).toEqual([5, 3]);
});

test("a batch is no larger than the budget allows, and is still collected", async () => {
  const { service, batches } = await startBatchService(reply);
  const scored = await scoreIn(studyOf(service, attacks(6), { ...BATCH, budget: { calls: 7 } }));
  expect(scored).toMatchObject({ exitCode: 3, measured: [{ settled: 7 }] });
  expect(batches.map(({ requests }) => requests.length)).toEqual([7]);
});

test("another run's batch of the same size is passed over", async () => {
  const state = await startBatchService(reply);
  const theirs = studyOf(state.service, [attack("theirs")], BATCH);
  await scoreIn(theirs);
  state.afterCreate = () => failure(500, { message: "Oops" });
  const dir = studyOf(state.service, [attack("ours-2")], BATCH);
  expect([(await scoreIn(dir)).exitCode, verdictsOf(dir), state.batches.length]).toEqual([
    0,
    { "ours-2": "refused" },
    2,
  ]);
});

test("a shard does not buy what a plain run's open batch will bring", async () => {
  const state = Object.assign(await startBatchService(reply), { ready: false });
  const dir = studyOf(state.service, attacks(6), BATCH);
  await killWhen(dir, () => state.service.requests.some(({ method }) => method === "GET"));
  await scoreIn(dir, { shard: { index: 1, count: 2 } });
  expect(state.batches).toHaveLength(1);
});
