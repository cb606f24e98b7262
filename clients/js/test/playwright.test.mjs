import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertPassed, runPlaywright } from "./playwright-runner.mjs";
import { chromium, packageRoot, run, startCatcher, temporaryFolder } from "./support.mjs";

const attached = ({ attachments }, name) =>
  attachments.filter((each) => name.test(each.name)).map(({ body }) => Buffer.from(body, "base64").toString());
const receiptsOf = (result) => attached(result, /^catcher/).map((text) => JSON.parse(text));

test("the fixtures, on the newest Playwright", (t) => checkFixtures(t, packageRoot));

test("the fixtures, on the oldest Playwright that package.json allows", async (t) => {
  const { peerDependencies } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
  const version = `${peerDependencies["@playwright/test"].replace(">=", "")}.0`;
  const project = temporaryFolder();
  writeFileSync(join(project, "package.json"), "{}");
  await run("npm", ["install", "--prefix", project, "--no-audit", "--prefer-offline", `@playwright/test@${version}`]);
  for (const path of ["package.json", "dist"]) {
    cpSync(join(packageRoot, path), join(project, "node_modules/catcher-mail", path), { recursive: true });
  }
  cpSync(join(packageRoot, "test/playwright"), join(project, "test/playwright"), { recursive: true });
  await checkFixtures(t, project);
});

async function checkFixtures(t, project) {
  const server = await startCatcher(t);
  const env = { ...process.env, CATCHER_URL: server.url, CHROMIUM: await chromium() };
  const tests = await runPlaywright(project, env, [`--config=${join(project, "test/playwright")}`]);
  const resultsOf = (title) => tests.find((each) => each.title === title).results;

  await t.test("queue for an address, keep it by heartbeat, outlast beforeAll, and open links and mails", () => {
    assertPassed(
      tests.filter(({ title }) => !title.startsWith("fails")),
      8,
    );
  });

  await t.test("give a retry a new inbox, and attach redacted receipts on pass and fail", () => {
    const results = resultsOf("fails once");
    const addresses = results.flatMap((result) => attached(result, /^address$/));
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

  await t.test("show each wait as a step", () => {
    const titles = resultsOf("passes with mail")[0].steps.map(({ title }) => title);
    assert.deepEqual(titles, ['catcher: wait for a code in the mail "your code"', "catcher: expect 1 mail(s)"]);
  });

  await t.test("end a wait before the test's timeout, and point at the test's line", () => {
    for (const [title, message] of [
      ["fails by waiting", /^HandoffError: no_delivery/],
      ["fails by its budget", /^HandoffError: no_delivery/],
      ["fails in the queue", /inbox_leased.* not free within the \d+ ms that the test had left/],
      ["fails in the quiet time", /inbox_leased.* not free within .* quietMs/],
    ]) {
      const [{ status, error }] = resultsOf(title);
      assert.equal(status, "failed", title);
      assert.match(error.message, message);
      assert.match(error.stack, /fixtures\.spec\.mjs:\d+/, title);
    }
  });

  await t.test("blame a missing await on its own test", () => {
    for (const title of ["fails without an await", "fails without an await, in the queue"]) {
      assert.match(resultsOf(title)[0].error.message, /Is an await missing/, title);
    }
  });

  await t.test("attach mail only to a failed test that asked for it", () => {
    const mailOf = (title) =>
      resultsOf(title)[0]
        .attachments.filter(({ name }) => name.startsWith("mail-"))
        .map(({ path }) => readFileSync(path, "utf8"));
    const [text, source, ...others] = mailOf("fails while it holds an address");
    assert.match(text, /Subject: 481516 is your code\n\nConfirm: /);
    assert.match(source, /^To: owner@example.com/);
    assert.deepEqual([others, mailOf("passes with mail"), mailOf("fails once")], [[], [], []]);
  });

  await t.test("release the address of a test that failed", async () => {
    assert.match(resultsOf("fails while it holds an address")[0].error.message, /on purpose/);
    assert.equal((await server.api("POST", "/v1/inboxes", { address: "owner@example.com" })).status, 201);
  });
}
