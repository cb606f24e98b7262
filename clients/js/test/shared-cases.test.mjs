import assert from "node:assert/strict";
import { test } from "node:test";
import { Catcher, HandoffError } from "catcher-mail";
import { failure, proxy, sharedCases, startCatcher } from "./support.mjs";

const WAIT_TOLERANCE_MS = 30_000;

for (const { name, env, run } of await sharedCases("run-ids.json")) {
  test(`run ID: ${name}`, (t) => {
    Object.assign(process.env, env);
    t.after(() => Object.keys(env).forEach((variable) => delete process.env[variable]));
    assert.equal(new Catcher().run ?? null, run);
  });
}

test("the failure budget", async (t) => {
  const server = await startCatcher(t);
  for (const budgetCase of await sharedCases("budget/cases.json")) {
    await t.test(budgetCase.name, (t) => runBudgetCase(t, server, budgetCase));
  }
});

async function runBudgetCase(t, server, { budget, options, steps, result }) {
  const calls = [];
  const url = await proxy(t, server, ({ path, body, forward }) => {
    if (path.endsWith("/trigger")) calls.push({ call: "trigger" });
    if (path !== "/v1/claims") return forward();
    const answer = steps[calls.length]?.answer ?? { verdict: "smtp_rejected" };
    calls.push({ call: "claim", ...body });
    const receipt = { observed: [], ...answer };
    return { status: answer.verdict === "claimed" ? 201 : 424, body: JSON.stringify({ ...receipt, redacted: receipt }) };
  });
  const inbox = await new Catcher(url).inbox();
  const call = inbox.within(budget, () => calls.push({ call: "action" }), options);
  const outcome = await (result.messageId ? call : failure(call, HandoffError));

  const exactFields = ({ call, attempt, minCount }) => ({ call, attempt, minCount });
  assert.deepEqual(calls.map(exactFields), steps.map(exactFields));
  for (const [index, { waitMs = 0 }] of steps.entries()) {
    const shortByMs = waitMs - (calls[index].waitMs ?? 0);
    assert.ok(shortByMs >= 0 && shortByMs <= WAIT_TOLERANCE_MS, `step ${index} waited ${calls[index].waitMs} ms`);
  }
  const { messageId = null, lateMessageIds = [], mayBeLate = false } = outcome;
  const verdicts = outcome.attempts.map((receipt) => receipt.verdict);
  assert.deepEqual({ verdicts, messageId, lateMessageIds, mayBeLate }, result);
}
