import assert from "node:assert/strict";
import { test } from "node:test";
import { assertPassed, runPlaywright } from "./playwright-runner.mjs";
import { exampleRoot, run, startStack } from "./support.mjs";

const repeats = Number(process.env.EXAMPLE_REPEATS ?? 1);

test("the example's suite passes with 4 workers and late mail, and no mail is crossed", async (t) => {
  await run("npm", ["ci", "--prefix", exampleRoot, "--no-audit"]); // copies this build of the package
  const { server, env } = await startStack(t, { mailDelayMs: 500 });
  const tests = await runPlaywright(exampleRoot, { ...env, CATCHER_RUN: "example" }, [`--repeat-each=${repeats}`]);
  assertPassed(tests, 5 * repeats);

  const { receipts } = (await server.api("GET", "/v1/runs/example")).body;
  assert.deepEqual(new Set(receipts.map(({ verdict }) => verdict)), new Set(["claimed"]));
  assert.equal(new Set(receipts.map(({ messageId }) => messageId)).size, 8 * repeats);
});
