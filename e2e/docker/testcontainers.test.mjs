// Starts the image as Testcontainers' users and its Mailpit modules do.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import nodemailer from "nodemailer";
import { GenericContainer, Wait } from "testcontainers";
import { Client, projectRoot, run, temporaryFolder } from "../catcher.mjs";
import { senders, sendSignIn } from "../senders.mjs";
import { image } from "./image.mjs";

// Ryuk, which cleans up after a crash, is one more image to pull. These tests stop their own containers.
process.env.TESTCONTAINERS_RYUK_DISABLED = "true";

// On Podman 4, Testcontainers waits until every port that the image exposes is published.
const PORTS = [1025, 1110, 8025];

const clientOf = (container) =>
  new Client({ smtpPort: container.getMappedPort(1025), httpPort: container.getMappedPort(8025) });

for (const [name, strategy] of [
  ["Mailpit's log line", Wait.forLogMessage(/\[http\] accessible via http:\/\/.*:8025\//)],
  ["MailHog's log line", Wait.forLogMessage(/Serving under http:\/\/.*:8025\//)],
]) {
  test(`it takes mail after a wait for ${name}`, async (t) => {
    const container = await new GenericContainer(image).withExposedPorts(...PORTS).withWaitStrategy(strategy).start();
    t.after(() => container.stop());
    const catcher = clientOf(container);
    const { inbox, code } = await sendSignIn(catcher, senders.nodemailer);
    assert.equal((await catcher.api("POST", "/v1/claims", { inbox })).body.code, code);
  });
}

test("it serves STARTTLS with a key that only its owner can read, and is not root", async (t) => {
  const folder = temporaryFolder();
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem";
  await run("openssl", request.split(" "), { cwd: folder });
  await run("chmod", ["600", "key.pem", "cert.pem"], { cwd: folder });
  const container = await new GenericContainer(image)
    .withExposedPorts(...PORTS)
    .withBindMounts(["cert.pem", "key.pem"].map((name) => ({ source: join(folder, name), target: `/${name}`, mode: "ro" })))
    .withEnvironment({ MP_SMTP_TLS_CERT: "/cert.pem", MP_SMTP_TLS_KEY: "/key.pem", MP_SMTP_AUTH_ACCEPT_ANY: "1" })
    .withWaitStrategy(Wait.forLogMessage(/accessible via/))
    .start();
  t.after(() => container.stop());

  const tls = { ca: readFileSync(join(folder, "cert.pem")), servername: "localhost" };
  const transport = nodemailer.createTransport({ host: "127.0.0.1", port: container.getMappedPort(1025), requireTLS: true, tls });
  await transport.sendMail({ from: "app@example.com", to: "reader@example.com", text: "Hello" });
  assert.equal((await clientOf(container).api("GET", "/api/v1/messages")).body.total, 1);
  assert.match((await container.exec(["cat", "/proc/1/status"])).output, /^Uid:\s+65534/m);
});

test("the example in docker.md runs", async () => {
  const page = readFileSync(join(projectRoot, "docs/docker.md"), "utf8");
  const example = page.match(/^```js\n(.*?)^```/ms)[1].replace('GenericContainer("catcher")', `GenericContainer("${image}")`);
  const tests = 'console.log((await fetch(process.env.CATCHER_URL + "/healthz")).status);';
  const script = example.replace(/^\/\/ Run your tests.*$/m, tests);
  const { stdout } = await run(process.execPath, ["--input-type=module", "--eval", script], { cwd: import.meta.dirname });
  assert.equal(stdout.trim(), "200");
});
