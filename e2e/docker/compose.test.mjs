// Needs a Docker engine, so `npm test` leaves it out; .ci/compose runs it. The tests share one stack, in order.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { Client, freePorts, projectRoot, run } from "../catcher.mjs";
import { senders, sendSignIn } from "../senders.mjs";
import { image, inspect } from "./image.mjs";

const [smtpPort, httpPort] = await freePorts(2);
const catcher = new Client({ smtpPort, httpPort });
const project = `catcher-e2e-${process.pid}`;
const env = { ...process.env, CATCHER_SMTP_PORT: smtpPort, CATCHER_HTTP_PORT: httpPort };

const docker = async (...args) => (await run("docker", args, { cwd: projectRoot, env })).stdout.trim();
const compose = (...args) => docker("compose", "-f", "compose.example.yml", "-p", project, ...args);
const up = (...args) => compose("up", "--detach", "--wait", "--wait-timeout", "60", ...args);
const container = async () => inspect(await compose("ps", "--all", "--quiet", "catcher"));
const claim = async (request) => (await catcher.api("POST", "/v1/claims", request)).body;

describe("the compose example", () => {
  before(() => up("--build"));
  after(async () => {
    await compose("down", "--volumes");
    await docker("image", "rm", "--force", `${project}-catcher`);
  });

  test("its app's mail arrives", async () => {
    const receipt = await claim({ to: "reader@example.com", since: "2000-01-01T00:00:00Z", waitMs: 10_000 });
    assert.equal(receipt.code, "481516", receipt.explanation);
  });

  test("the server is not root, and keeps its database in the volume", async () => {
    assert.match(await compose("exec", "-T", "catcher", "cat", "/proc/1/status"), /^Uid:\s+[1-9]/m);
    await compose("exec", "-T", "catcher", "test", "-s", "/data/catcher.db");
  });

  test("ports are published on 127.0.0.1 only", async () => {
    const published = Object.values((await container()).NetworkSettings.Ports).flatMap((ports) => ports ?? []);
    assert.deepEqual(
      published.map(({ HostIp, HostPort }) => `${HostIp}:${HostPort}`).sort(),
      [`127.0.0.1:${smtpPort}`, `127.0.0.1:${httpPort}`].sort(),
    );
  });

  test("services written for Mailpit and MailHog start unchanged, on a volume that root owns", async (t) => {
    const [SMTP_PORT, HTTP_PORT] = await freePorts(2);
    const variables = { ...env, SMTP_PORT, HTTP_PORT, IMAGE: image };
    const stack = ["compose", "-f", "e2e/docker/drop-in.yml", "-p", `${project}-drop-in`];
    const old = async (...args) => (await run("docker", [...stack, ...args], { cwd: projectRoot, env: variables })).stdout.trim();
    const start = (...args) => old("up", "--detach", "--wait", "--wait-timeout", "60", ...args);
    t.after(() => old("down", "--volumes"));
    const mailpit = new Client({ smtpPort: SMTP_PORT, httpPort: HTTP_PORT, basePath: "/mail" });
    const list = (login) => fetch(`${mailpit.url}/api/v1/messages`, { headers: { Authorization: `Basic ${btoa(login)}` } });
    const total = async () => (await (await list("reader:secret")).json()).total;

    await old("run", "--rm", "past");
    await start("mailpit", "mailhog");
    await mailpit.send({ to: "reader@example.com", text: "Hello" });
    assert.deepEqual([await total(), (await list("reader:wrong")).status], [1, 401]);
    const sendAndList = "echo Subject: Hello | mhsendmail -S 127.0.0.1:1026 reader@example.com && wget -qO- 127.0.0.1:8025/api/v2/messages";
    assert.equal(JSON.parse(await old("exec", "-T", "mailhog", "sh", "-c", sendAndList)).total, 1);

    await old("down");
    await start("mailpit");
    assert.equal(await total(), 1);
    assert.equal(await old("exec", "-T", "mailpit", "cat", "/data/mailpit.db"), "old");
  });

  for (const [name, sender] of Object.entries(senders)) {
    test(`mail from ${name} is claimed once`, async () => {
      const { inbox, code, link } = await sendSignIn(catcher, sender);
      const receipt = await claim({ inbox });
      assert.deepEqual([receipt.code, receipt.verificationUrl], [code, link]);
      assert.equal((await claim({ inbox, waitMs: 0 })).verdict, "already_claimed");
    });
  }

  for (const [name, stop] of [
    ["kill -9", ["kill", "--signal", "SIGKILL", "catcher"]],
    ["down and up", ["down"]],
  ]) {
    test(`mail and claims survive ${name}`, async () => {
      const taken = await sendSignIn(catcher, senders.nodemailer);
      const free = await sendSignIn(catcher, senders.nodemailer);
      assert.equal((await claim({ inbox: taken.inbox })).code, taken.code);
      await compose(...stop);
      await up("catcher");
      assert.equal((await claim({ inbox: taken.inbox, waitMs: 0 })).verdict, "already_claimed");
      assert.equal((await claim({ inbox: free.inbox, waitMs: 0 })).code, free.code);
    });
  }

  test("SIGTERM ends it with status 0 within 2 s", async () => {
    await compose("stop", "--timeout", "2", "catcher"); // After 2 s comes SIGKILL, and so status 137.
    const { State } = await container();
    assert.deepEqual([State.Running, State.ExitCode], [false, 0]);
  });
});
