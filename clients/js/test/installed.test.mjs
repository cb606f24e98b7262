// Packs the package from a copy that has nothing built or installed, and uses it in another project, as the docs say.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { before, describe, test } from "node:test";
import { assertPassed, runPlaywright } from "./playwright-runner.mjs";
import {
  catcherBinary,
  exampleRoot,
  freePorts,
  packageRoot,
  projectRoot,
  run,
  startStack,
  temporaryFolder,
  typeErrors,
} from "./support.mjs";

const project = temporaryFolder();

function snippets(page, language) {
  const blocks = [
    ...readFileSync(join(projectRoot, "docs", page), "utf8").matchAll(
      new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"),
    ),
  ];
  assert.ok(blocks.length > 0, `${page} has no ${language} block`);
  return blocks.map((block) => block[1]);
}

const isConfiguration = (snippet) => snippet.startsWith("// playwright.config.js");

function write(name, text) {
  writeFileSync(join(project, name), text);
  return join(project, name);
}

/** Lends the project a package of our own, to save a download. */
function lend(scope, name) {
  mkdirSync(join(project, "node_modules", scope), { recursive: true });
  symlinkSync(join(packageRoot, "node_modules", scope, name), join(project, "node_modules", scope, name));
}

// With NODE_TEST_CONTEXT, a snippet that uses node:test would report to this test's runner.
const node = (file, env) =>
  run(process.execPath, [file], { cwd: project, env: { ...env, NODE_TEST_CONTEXT: undefined } });

const post = `
async function post(path, fields) {
  const response = await fetch(process.env.APP_URL + path, { method: "POST", body: new URLSearchParams(fields) });
  const page = await response.text();
  if (!response.ok || page.includes("Wrong")) throw new Error(page);
}`;

describe("the installed package", () => {
  before(async () => {
    const checkout = temporaryFolder();
    cpSync(packageRoot, join(checkout, "clients/js"), {
      recursive: true,
      filter: (path) => !["node_modules", "dist"].includes(basename(path)),
    });
    for (const path of ["LICENSE", "packaging"]) cpSync(join(projectRoot, path), join(checkout, path), { recursive: true });
    write("package.json", "{}");
    // npm hands its settings, the folder to work in among them, down to what it runs.
    const env = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^npm_config_(local_|global_)?prefix$/.test(name)),
    );
    await run("sh", ["-ec", snippets("javascript.md", "sh")[0].replace("path/to/catcher", checkout)], {
      cwd: project,
      env,
    });
  });

  test("brings no other package", () => {
    const installed = readdirSync(join(project, "node_modules"), { recursive: true }).filter(
      (path) => basename(path) === "package.json",
    );
    assert.deepEqual(installed, ["catcher-mail/package.json"]);
  });

  test("runs the examples of javascript.md as ES modules and as CommonJS", async (t) => {
    const { env } = await startStack(t);
    for (const snippet of snippets("javascript.md", "js")) {
      await node(write("example.mjs", snippet + post), env);
      const required = snippet.replace(/^import (.*) from (".*");$/gm, "const $1 = require($2);");
      await node(write("example.cjs", `(async () => {${required}})();${post}`), env);
    }
  });

  test("has one HandoffError for both", () => {
    const check =
      'import("catcher-mail").then((esm) => require("node:assert").ok(esm.HandoffError === require("catcher-mail").HandoffError));';
    return node(write("same.cjs", check));
  });

  test("runs the examples of cypress.md with a stand-in for cy", async (t) => {
    const { env } = await startStack(t);
    const [config, spec] = snippets("cypress.md", "js");
    write("cypress.config.js", config);
    write("signup.cy.js", spec);
    const { stdout } = await run(process.execPath, [join(packageRoot, "test/cypress-stand-in.mjs"), "signup.cy.js"], {
      cwd: project,
      env,
    });
    const order = ["task createInbox", "request", "task waitForMessage", "task readAttachment"];
    const signUp = ["task createInbox", "request", "task waitForVerificationEmail", "visit", "contains"];
    assert.deepEqual(stdout.trim().split("\n"), [...order, ...signUp]);
    assert.equal(readdirSync(join(project, "cypress/receipts")).length, 2);
  });

  test("runs the examples of playwright.md as ES modules and as CommonJS", async (t) => {
    const { env } = await startStack(t);
    lend("@playwright", "test");
    lend(".bin", "playwright");
    mkdirSync(join(project, "tests"));
    cpSync(join(exampleRoot, "playwright.config.js"), join(project, "playwright.config.mjs"));
    const specs = snippets("playwright.md", "js").filter((snippet) => !isConfiguration(snippet));
    for (const [i, spec] of specs.entries()) {
      write(`tests/${i}.spec.mjs`, spec);
      write(`tests/${i}.spec.ts`, spec);
    }
    const testCount = specs.join("").match(/^test\(/gm).length;
    assertPassed(await runPlaywright(project, env, ["--workers=2"]), 2 * testCount);
  });

  test("starts and stops a catcher with the webServer of playwright.md", async () => {
    const [smtpPort, httpPort] = await freePorts(2);
    const configuration = snippets("playwright.md", "js").find(isConfiguration);
    write("own-server.config.mjs", configuration.replace("8025", httpPort));
    write(
      "own-server.spec.mjs",
      `import { test } from "catcher-mail/playwright";
      test("has a catcher", ({ inbox }) => inbox.expectCount(0, { waitMs: 0 }));`,
    );
    const url = `http://127.0.0.1:${httpPort}`;
    const bin = temporaryFolder();
    symlinkSync(await catcherBinary(), join(bin, "catcher"));
    const env = {
      ...process.env,
      PATH: bin + delimiter + process.env.PATH,
      CATCHER_BINARY: "",
      CATCHER_URL: url,
      CATCHER_HTTP: httpPort,
      CATCHER_SMTP: smtpPort,
    };
    assertPassed(await runPlaywright(project, env, ["--config=own-server.config.mjs", "own-server.spec"]), 1);
    await assert.rejects(fetch(url));
  });

  test("has types for both", async () => {
    lend("@types", "node");
    const source = `
      import { Catcher, HandoffError, startCatcher } from "catcher-mail";
      import { catcherTasks } from "catcher-mail/cypress";
      import { test } from "catcher-mail/playwright";
      test("types", async ({ inbox, openMail }) => {
        const mail = await inbox.message();
        const file: Buffer = await mail.attachments[0].bytes();
        await openMail(mail, { onBaseURL: true });
        const port: number = (await startCatcher()).smtpPort;
        const code: string = await inbox.code({ code: { pattern: /\\d+/ } });
        await new Catcher().message((await inbox.claim()).messageId);
        // @ts-expect-error
        await inbox.claim({ subjekt: code });
      });
      const tasks: Record<string, (argument: any) => unknown> = catcherTasks();
      const observed = ({ receipt }: HandoffError) => receipt.verdict === "stale" && receipt.observed;`;
    const options = { types: ["node"], typeRoots: [join(project, "node_modules/@types")] };
    assert.equal(await typeErrors([write("types.mts", source), write("types.cts", source)], options), "");
    assert.equal(await typeErrors([write("types.ts", source)], { ...options, module: "commonjs" }), "");
  });
});
