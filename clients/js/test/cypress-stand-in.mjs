// Runs a spec with just enough of Cypress for the docs' examples, and prints each command.
// Run it in the project's folder.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const load = (file) => createRequire(import.meta.url)(resolve(file));
const queue = [];
const specTests = [];
let tasks, page;

function command(name, act) {
  const step = { name, act };
  queue.push(step);
  return {
    then: (use) => (step.use = use),
    should(assertion, words) {
      assert.equal(assertion, "contain");
      step.use = (yielded) => assert.ok(yielded.includes(words), yielded);
    },
  };
}

const open = async (url, options) => (page = await (await fetch(new URL(url, process.env.APP_URL), options)).text());

globalThis.it = (_, body) => specTests.push(body);
globalThis.expect = (value) => ({
  to: { equal: (want) => assert.equal(value, want), match: (pattern) => assert.match(value, pattern) },
});
globalThis.cy = {
  task: (name, argument = null) => command(`task ${name}`, () => tasks[name](JSON.parse(JSON.stringify(argument)))),
  request: ({ method, url, body }) => command("request", () => open(url, { method, body: new URLSearchParams(body) })),
  visit: (url) => command("visit", () => open(url)),
  contains: (words) => command("contains", () => assert.ok(page.includes(words), page)),
};

load("cypress.config.js").e2e.setupNodeEvents((_, registered) => (tasks = registered));
load(process.argv[2]);
for (const body of specTests) {
  body();
  while (queue.length > 0) {
    const { name, act, use } = queue.shift();
    console.log(name);
    const yielded = await act();
    use?.(yielded);
  }
}
