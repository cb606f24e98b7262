import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Catcher } from "catcher-mail";
import { catcherBinary, freePorts, projectRoot, run, startCatcher } from "../../../e2e/catcher.mjs";

export { catcherBinary, freePorts, projectRoot, run, startCatcher, temporaryFolder } from "../../../e2e/catcher.mjs";
export const packageRoot = fileURLToPath(new URL("..", import.meta.url));
export const exampleRoot = join(projectRoot, "examples/signup");

// A CI job's own settings must not reach the tests.
const runIdCases = await sharedCases("run-ids.json");
for (const name of ["CATCHER_URL", ...runIdCases.flatMap(({ env }) => Object.keys(env))]) delete process.env[name];

/** Reads cases that the tests of all clients share. */
export async function sharedCases(path) {
  return JSON.parse(await readFile(join(projectRoot, "testdata", path), "utf8"));
}

/** A real server, a client of it and an inbox. */
export async function setUp(t, options) {
  const server = await startCatcher(t);
  const catcher = new Catcher({ url: server.url, ...options });
  return { server, catcher, inbox: await catcher.inbox() };
}

export const codeMail = (to, code, more) => ({
  to,
  subject: "Your sign-in code",
  text: `Your code is ${code}.`,
  ...more,
});

/** The error with which a promise rejects. */
export async function failure(promise, kind = Error) {
  const error = await promise.then(
    () => assert.fail("the call succeeded"),
    (error) => error,
  );
  assert.ok(error instanceof kind, error);
  return error;
}

/** Serves on a free port until test `t` ends, and returns the URL. */
export async function listen(t, server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    sockets.forEach((socket) => socket.destroy());
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * A proxy in front of `server`.
 * `handle({ path, key, body, response, forward })` returns the `{ status, body }` to answer with;
 * `forward()` gets the server's.
 */
export function proxy(t, server, handle) {
  return listen(
    t,
    createServer(async (request, response) => {
      const sent = await text(request);
      const key = request.headers["idempotency-key"];
      async function forward() {
        const answer = await fetch(server.url + request.url, {
          method: request.method,
          headers: { "Idempotency-Key": key },
          body: sent || undefined,
        });
        return { status: answer.status, body: await answer.text() };
      }
      const answer = await handle({ path: request.url, key, body: sent && JSON.parse(sent), response, forward });
      if (answer) response.writeHead(answer.status).end(answer.body);
    }),
  );
}

/** Resolves once a claim waits on a leased inbox, which the server shows by extending the lease. */
export async function waiting(server, inbox) {
  for (;;) {
    const { body } = await server.api("GET", `/v1/inboxes/${inbox.id}`);
    if (Date.parse(body.expiresAt) - Date.parse(inbox.expiresAt) >= 20_000) return;
  }
}

/** What the TypeScript compiler finds wrong with these files. */
export async function typeErrors(files, options = {}) {
  const { default: ts } = await import("typescript");
  const settings = {
    strict: true,
    noEmit: true,
    target: "es2022",
    lib: ["es2022"],
    module: "node16",
    types: [],
    ...options,
  };
  const program = ts.createProgram(files, ts.convertCompilerOptionsFromJson(settings).options);
  const own = program
    .getSourceFiles()
    .filter(({ fileName }) => files.includes(fileName) || fileName.includes("catcher-mail"));
  const found = own.flatMap((file) => [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
  ]);
  return ts.formatDiagnostics(found, ts.createCompilerHost({}));
}

/** Starts a catcher and the example app, and returns the variables with which a suite finds them and the browser. */
export async function startStack(t, { mailDelayMs = 0, mailQueueMs = 0, transport = "smtp" } = {}) {
  const [providersPort] = await freePorts(1);
  const server = await startCatcher(t, { args: [`--providers=127.0.0.1:${providersPort}`] });
  const [port] = await freePorts(1);
  const env = {
    ...process.env,
    CATCHER_URL: server.url,
    CATCHER_BINARY: await catcherBinary(),
    APP_URL: `http://127.0.0.1:${port}`,
    CHROMIUM: await chromium(),
  };
  const app = spawn(process.execPath, ["app/server.js"], {
    cwd: exampleRoot,
    env: {
      ...env,
      HOST: "127.0.0.1",
      PORT: port,
      MAIL_TRANSPORT: transport,
      RESEND_BASE_URL: `http://127.0.0.1:${providersPort}`,
      RESEND_API_KEY: "fake",
      AWS_ENDPOINT_URL_SESV2: `http://127.0.0.1:${providersPort}`,
      AWS_IGNORE_CONFIGURED_ENDPOINT_URLS: "false", // else the caller's own AWS settings could override the line above
      AWS_REGION: "us-east-1",
      AWS_PROFILE: "",
      AWS_ACCESS_KEY_ID: "fake",
      AWS_SECRET_ACCESS_KEY: "fake",
      AWS_EC2_METADATA_DISABLED: "true",
      SMTP_HOST: "127.0.0.1",
      SMTP_PORT: server.smtpPort,
      MAIL_DELAY_MS: mailDelayMs,
      MAIL_QUEUE_MS: mailQueueMs,
    },
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(() => app.kill());
  await Promise.race([once(app.stdout, "data"), once(app, "exit")]);
  assert.equal(app.exitCode, null, "the example app did not start");
  return { server, env };
}

export async function chromium() {
  return process.env.CHROMIUM ?? (await run("sh", ["-c", "command -v chromium"])).stdout.trim();
}
