// Runs the snippets of the Go, shell, agent and recipe pages as they are written.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { catcherBinary, projectRoot, run, startCatcher, temporaryFolder } from "./catcher.mjs";

const code = "481516";
const link = "https://app.example.com/verify?token=d41c7e0b";
const verification = { subject: "Verify your email", text: `Your code is ${code}\n\nOr confirm here: ${link}\n` };
const order = {
  subject: "Your order",
  text: `Your pickup code is ${code}.`,
  attachments: [{ filename: "invoice.txt", content: "Total: 12.00" }],
};

function snippets(page, language) {
  const text = readFileSync(join(projectRoot, "docs", page), "utf8");
  const found = [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, "gms"))].map((match) => match[1]);
  assert.ok(found.length > 0, `${page} has no ${language} snippet`);
  return found;
}

/** Starts a catcher and an app that mails whoever signs up or orders, and gives a folder and variables to run snippets with. */
async function stack(t) {
  const catcher = await startCatcher(t);
  const app = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://app");
    await catcher.send({ to: searchParams.get("email"), ...(pathname === "/order" ? order : verification) });
    response.end();
  }).listen(0, "127.0.0.1");
  await once(app, "listening");
  t.after(() => app.close());

  const cwd = temporaryFolder();
  symlinkSync(await catcherBinary(), join(cwd, "catcher"));
  const env = {
    ...process.env,
    PATH: cwd + delimiter + process.env.PATH,
    CATCHER_URL: catcher.url,
    APP_URL: `http://127.0.0.1:${app.address().port}`,
    CHECKOUT: projectRoot,
  };
  return { catcher, options: { cwd, env } };
}

const bash = (script, options) => run("bash", ["-euo", "pipefail", "-c", script], options);

test("each shell snippet in shell.md prints the code", async (t) => {
  const { options } = await stack(t);
  for (const script of snippets("shell.md", "sh")) {
    assert.match((await bash(script, options)).stdout, new RegExp(`^${code}$`, "m"), script);
  }
});

test("the curl recipe prints the code", async (t) => {
  const { options } = await stack(t);
  assert.equal((await bash(snippets("testing.md", "sh").at(-1), options)).stdout, `${code}\n`);
});

test("the Go page's tests pass in a module of their own", async (t) => {
  const { options } = await stack(t);
  writeFileSync(join(options.cwd, "app_test.go"), snippets("go.md", "go").join("\n"));
  const { stdout } = await bash(`go mod init example.com/app\n${snippets("go.md", "sh")[0]}\ngo test -v .`, options);
  assert.ok(stdout.includes("--- PASS: TestOrder") && stdout.includes(`: ${link} 1\n`), stdout);
});

function php(options, edit = (source) => source) {
  writeFileSync(join(options.cwd, "test.php"), edit(snippets("testing.md", "php")[0]));
  return run("php", ["-d", "display_errors=stderr", "test.php"], options);
}

test("the PHP recipe gets the code", async (t) => {
  assert.equal((await php((await stack(t)).options)).stdout, `${code}\n`);
});

test("the PHP recipe fails with the verdict", async (t) => {
  const { options } = await stack(t);
  const wrongLength = (source) => source.replace("['length' => 6]", "['length' => 8], 'waitMs' => 0");
  await assert.rejects(php(options, wrongLength), { stderr: /RuntimeException: extraction_failed: \w/ });
});

test("the agent page's configuration starts a server that gets the code", async (t) => {
  const { catcher, options } = await stack(t);
  const { command, args, env } = JSON.parse(snippets("agents.md", "json")[0]).mcpServers.catcher;
  assert.deepEqual(Object.keys(env), ["CATCHER_URL"]); // which the stack sets to its own port
  const server = spawn(command, args, options);
  t.after(() => server.kill());
  const answers = createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let id = 0;
  const ask = async (method, params) => {
    send({ id: ++id, method, params });
    return JSON.parse((await answers.next()).value).result;
  };
  const call = async (name, given) => (await ask("tools/call", { name, arguments: given })).content[0].text;

  await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } });
  send({ method: "notifications/initialized" });
  const [inbox] = (await call("create_inbox", {})).match(/\S+@\S+/);
  await catcher.send({ to: inbox, ...verification });
  const shape = (text) => text.trim().replace(/email \w+\./, "ID").replace(/email-\w+/g, "TAG");
  assert.equal(shape(await call("get_code", { inbox })), shape(snippets("agents.md", "text")[0]));

  server.stdin.end();
  assert.deepEqual(await once(server, "close"), [0, null]);
});
