import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { run, temporaryFolder } from "./support.mjs";

/** Runs the Playwright suite in `cwd`, and returns `{ title, status, results }` for each test. */
export async function runPlaywright(cwd, env, args = []) {
  const folder = temporaryFolder();
  const reportFile = join(folder, "report.json");
  const command = [
    "--no-install",
    "playwright",
    "test",
    "--reporter=json",
    `--output=${join(folder, "results")}`,
    ...args,
  ];
  // A failed test is in the report; the exit code adds nothing.
  await run("npx", command, {
    cwd,
    env: { ...env, PLAYWRIGHT_JSON_OUTPUT_NAME: reportFile },
    maxBuffer: Infinity,
  }).catch((error) => error);
  const report = JSON.parse(readFileSync(reportFile, "utf8"));
  assert.deepEqual(report.errors, []);
  const testsOf = ({ specs = [], suites = [] }) => [
    ...specs.flatMap(({ title, tests }) => tests.map((test) => ({ title, ...test }))),
    ...suites.flatMap(testsOf),
  ];
  return testsOf(report);
}

export function assertPassed(tests, count) {
  const failures = tests
    .filter(({ status }) => status !== "expected")
    .map(({ title, results }) => `${title}: ${results.at(-1)?.error?.message}`);
  assert.deepEqual(failures, []);
  assert.equal(tests.length, count);
}
