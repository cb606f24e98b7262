import assert from "node:assert/strict";
import { test } from "node:test";
import { assertPassed, runPlaywright } from "./playwright-runner.mjs";
import { exampleRoot, startStack } from "./support.mjs";

const repeats = Number(process.env.EXAMPLE_REPEATS ?? 1);

test("the example's suite passes with 4 workers and late mail, and no mail is crossed", async (t) => {
  const { server, env } = await startStack(t, { mailDelayMs: 500 });
  const args = ["mail.spec", `--repeat-each=${repeats}`];
  const tests = await runPlaywright(exampleRoot, { ...env, CATCHER_RUN: "example" }, args);
  assertPassed(tests, 5 * repeats);

  const { receipts } = (await server.api("GET", "/v1/runs/example")).body;
  assert.deepEqual(new Set(receipts.map(({ verdict }) => verdict)), new Set(["claimed"]));
  assert.equal(new Set(receipts.map(({ messageId }) => messageId)).size, 8 * repeats);
});

test("with a seeded user and a slow queue, no test gets the code of one that failed early", async (t) => {
  const { server, env } = await startStack(t, { mailQueueMs: 700 });
  const args = ["seeded-user.spec", `--repeat-each=${repeats}`];
  const tests = await runPlaywright(exampleRoot, { ...env, CATCHER_RUN: "seeded" }, args);
  assertPassed(tests, 12 * repeats);
  const errors = tests.flatMap(({ results }) => results[0].errors);
  assert.equal(errors.filter(({ message }) => message.includes("on purpose")).length, 3 * repeats);

  const { receipts } = (await server.api("GET", "/v1/runs/seeded")).body;
  assert.deepEqual(
    receipts.map(({ verdict }) => verdict),
    Array(9 * repeats).fill("claimed"),
  );
});

for (const transport of ["resend", "ses"]) {
  test(`the example's suite passes when the app sends through ${transport}`, async (t) => {
    const { server, env } = await startStack(t, { transport });
    assertPassed(await runPlaywright(exampleRoot, env), 17);

    await fetch(`${env.APP_URL}/order`, { method: "POST", body: "email=buyer@example.com" });
    const { messages } = (await server.api("GET", "/v1/messages?to=buyer@example.com&waitMs=30000")).body;
    const { session, attachments } = (await server.api("GET", `/v1/messages/${messages[0].id}`)).body;
    assert.equal(session.protocol, transport);
    assert.equal(await (await fetch(server.url + attachments[0].url)).text(), "Total: 12.00");
  });
}
