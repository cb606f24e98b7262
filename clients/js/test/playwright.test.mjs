import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { assertPassed, runPlaywright } from "./playwright-runner.mjs";
import { chromium, packageRoot, startCatcher } from "./support.mjs";

const receiptsOf = ({ attachments }) =>
  attachments
    .filter(({ name }) => name.startsWith("catcher"))
    .map(({ body }) => JSON.parse(Buffer.from(body, "base64")));

test("the Playwright fixtures", async (t) => {
  const server = await startCatcher(t);
  const env = { ...process.env, CATCHER_URL: server.url, CHROMIUM: await chromium() };
  const tests = await runPlaywright(packageRoot, env, [`--config=${join(packageRoot, "test/playwright")}`]);
  const resultsOf = (title) => tests.find((each) => each.title === title).results;

  await t.test("queue for an address, keep it by heartbeat, and open links", () => {
    assertPassed(
      tests.filter(({ title }) => !title.startsWith("fails")),
      3,
    );
  });

  await t.test("give a retry a new inbox, and attach redacted receipts on pass and fail", () => {
    const results = resultsOf("fails once");
    const addresses = results.map(({ annotations }) => annotations.at(-1).description);
    assert.equal(new Set(addresses).size, 2);
    const receipts = results.flatMap(receiptsOf);
    assert.deepEqual(
      receipts.map(({ verdict, attempt, runId }) => [verdict, attempt, runId]),
      [
        ["extraction_failed", 1, "fixtures"],
        ["claimed", 2, "fixtures"],
      ],
    );
    assert.match(receipts[0].test, /fails once$/);
    assert.doesNotMatch(
      JSON.stringify(receipts) + results[0].error.message,
      new RegExp(["481516", "d41c7e0b", ...addresses].join("|")),
    );
  });

  await t.test("end a wait before the test's timeout", () => {
    for (const title of ["fails by waiting", "fails by its budget"]) {
      const [{ status, error }] = resultsOf(title);
      assert.equal(status, "failed", title);
      assert.match(error.message, /^HandoffError: no_delivery/);
    }
  });

  await t.test("release the address of a test that failed", async () => {
    assert.match(resultsOf("fails while it holds an address")[0].error.message, /on purpose/);
    assert.equal((await server.api("POST", "/v1/inboxes", { address: "owner@example.com" })).status, 201);
  });
});
