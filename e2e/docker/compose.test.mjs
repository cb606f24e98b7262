// Needs a Docker engine, so `npm test` leaves it out; .ci/compose runs it. The tests share one stack, in order.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { Client, freePorts, projectRoot, run } from "../catcher.mjs";
import { senders, sendSignIn } from "../senders.mjs";

const [smtpPort, httpPort] = await freePorts(2);
const catcher = new Client({ smtpPort, httpPort });
const project = `catcher-e2e-${process.pid}`;
const env = { ...process.env, CATCHER_SMTP_PORT: smtpPort, CATCHER_HTTP_PORT: httpPort };

const docker = async (...args) => (await run("docker", args, { cwd: projectRoot, env })).stdout.trim();
const compose = (...args) => docker("compose", "-f", "compose.example.yml", "-p", project, ...args);
const up = (...args) => compose("up", "--detach", "--wait", "--wait-timeout", "60", ...args);
const inspect = async (id) => JSON.parse(await docker("inspect", id))[0];
const container = async () => inspect(await compose("ps", "--all", "--quiet", "catcher"));
const claim = async (request) => (await catcher.api("POST", "/v1/claims", request)).body;

async function healthOf(id) {
  for (let tries = 0; tries < 300; tries++) {
    const { State } = await inspect(id);
    if (!State.Running) return "exited";
    if (State.Health.Status !== "starting") return State.Health.Status;
    await delay(200);
  }
  return "starting";
}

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

  test("the image is under 30 MB", async (t) => {
    const { Size } = await inspect((await container()).Image);
    t.diagnostic(`${(Size / 1e6).toFixed(1)} MB`);
    assert.ok(Size < 30e6, `${Size} bytes`);
  });

  test("the server is not root, and keeps its database in the volume", async () => {
    assert.match(await compose("exec", "-T", "catcher", "cat", "/proc/1/status"), /^Uid:\s+[1-9]/m);
    await compose("exec", "-T", "catcher", "test", "-s", "/data/catcher.db");
  });

  test("the other names lead to the binary", async () => {
    const links = ["/mailpit", ...["MailHog", "sendmail", "mhsendmail"].map((name) => `/usr/local/bin/${name}`)];
    const targets = await compose("exec", "-T", "catcher", "realpath", ...links);
    assert.deepEqual(targets.split("\n"), links.map(() => "/usr/local/bin/catcher"));
  });

  test("ports are published on 127.0.0.1 only", async () => {
    const published = Object.values((await container()).NetworkSettings.Ports).flatMap((ports) => ports ?? []);
    assert.deepEqual(
      published.map(({ HostIp, HostPort }) => `${HostIp}:${HostPort}`).sort(),
      [`127.0.0.1:${smtpPort}`, `127.0.0.1:${httpPort}`].sort(),
    );
  });

  for (const [name, options, flags] of [
    ["a variable", ["--env", "CATCHER_HTTP=:9025"], []],
    ["a flag", [], ["--http", ":9025"]],
  ]) {
    test(`the health check follows a port set by ${name}`, async (t) => {
      const id = await docker("run", "--detach", ...options, (await container()).Image, ...flags);
      t.after(() => docker("rm", "--force", "--volumes", id));
      assert.equal(await healthOf(id), "healthy");
      await docker("exec", id, "wget", "-q", "-O", "-", "http://127.0.0.1:9025/healthz");
    });
  }

  test("the health check fails where no server runs", async () => {
    // The shell reports the status, because Podman's API gives `docker run --rm` 0 whatever happened.
    const script = "catcher health; echo $?";
    assert.equal(await docker("run", "--rm", "--entrypoint", "sh", (await container()).Image, "-c", script), "1");
  });

  test("services written for Mailpit and MailHog start unchanged, on a volume that root owns", async (t) => {
    const [SMTP_PORT, HTTP_PORT] = await freePorts(2);
    const variables = { ...env, SMTP_PORT, HTTP_PORT, IMAGE: `${project}-catcher` };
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
    assert.match(await old("logs", "mailpit"), /NOT kept on the volume.*user: root/);
    const sendAndList = "echo Subject: Hello | mhsendmail -S 127.0.0.1:1026 reader@example.com && wget -qO- 127.0.0.1:8025/api/v2/messages";
    assert.equal(JSON.parse(await old("exec", "-T", "mailhog", "sh", "-c", sendAndList)).total, 1);

    variables.MAILPIT_USER = "root"; // the cure that the warning names
    await start("mailpit");
    await mailpit.send({ to: "reader@example.com", text: "Hello" });
    await start("--force-recreate", "mailpit");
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
