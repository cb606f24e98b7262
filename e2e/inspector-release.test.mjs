// Releasing a mail from the inspector.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { button, connected, deliver, gone, link, useBrowser } from "./browser.mjs";
import { freePorts, run, startCatcher, temporaryFolder } from "./catcher.mjs";

const open = useBrowser();

/** A relay server that does not greet until `resume` is called. Another catcher behind it takes the mail. */
async function startSlowRelay(t) {
  const upstream = await startCatcher(t);
  const sockets = [];
  const gate = createServer((socket) => sockets.push(socket.on("error", () => {})));
  await once(gate.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    sockets.forEach((socket) => socket.destroy());
    gate.close();
  });
  return {
    args: [`--relay=smtp://127.0.0.1:${gate.address().port}`, "--relay-allow=*@example.com"],
    sockets,
    dialled: once(gate, "connection"),
    resume: () => sockets.forEach((socket) => socket.pipe(connect(upstream.smtpPort, "127.0.0.1").on("error", () => {})).pipe(socket)),
    recipients: async () => (await upstream.api("GET", "/v1/messages")).body.messages.map((mail) => mail.envelope.to),
  };
}

async function openDialog(page) {
  await button(page.getByRole("main"), "Release").click();
  const dialog = page.getByRole("dialog");
  await dialog.waitFor();
  return { dialog, input: dialog.getByRole("textbox"), submit: button(dialog, "Release") };
}

test("a slow release shows that it is working, and cannot be sent twice", async (t) => {
  const relay = await startSlowRelay(t);
  const catcher = await startCatcher(t, relay);
  const mail = await deliver(catcher, { subject: "Invoice" });
  const page = await open(t, `${catcher.url}/messages/${mail.id}`);
  const first = await openDialog(page);
  await first.submit.dblclick();
  await relay.dialled;
  await first.dialog.getByText("Sending.").waitFor();
  await page.keyboard.press("Enter");
  await button(first.dialog, "Close").click();
  await link(page, "Releasing…").waitFor();

  const second = await openDialog(page);
  assert.equal(await second.input.inputValue(), "");
  await second.input.fill("reader@example.com");
  await second.submit.click();
  await second.dialog.getByRole("alert").getByText("already being sent").waitFor();
  await button(second.dialog, "Close").click();

  relay.resume();
  await page.getByText("Released to reader@example.com").waitFor();
  assert.equal(relay.sockets.length, 1);
  assert.deepEqual(await relay.recipients(), [["reader@example.com"]]);
  const third = await openDialog(page);
  assert.equal(await third.input.inputValue(), "");
  assert.match(await third.dialog.innerText(), /Released to reader@example.com/);
});

test("a release goes on when the page is left, and its record outlasts a restart", async (t) => {
  const relay = await startSlowRelay(t);
  const catcher = await startCatcher(t, relay);
  const mail = await deliver(catcher, { subject: "Invoice" });
  const delivery = `${catcher.url}/messages/${mail.id}?tab=delivery`;
  const left = await open(t, delivery);
  await (await openDialog(left)).submit.click();
  await relay.dialled;
  await left.close();

  const page = await open(t, delivery);
  await connected(page);
  relay.resume();
  await page.getByRole("tabpanel").getByText("Released", { exact: true }).waitFor();
  assert.deepEqual(await relay.recipients(), [["reader@example.com"]]);
  await catcher.stop();
  await catcher.start();
  await page.reload();
  assert.match(await page.getByRole("tabpanel").innerText(), /Releases\s+Outcome\s+Released\s+To\s+reader@example.com\s+Through\s+127.0.0.1/);
});

test("a release that a crash cut short is not shown as sent or as failed", async (t) => {
  const relay = await startSlowRelay(t);
  const catcher = await startCatcher(t, relay);
  const mail = await deliver(catcher, { subject: "Invoice" });
  const cutShort = assert.rejects(catcher.api("POST", `/v1/messages/${mail.id}/release`));
  await relay.dialled;
  await catcher.stop("SIGKILL");
  await cutShort;
  await catcher.start();
  const page = await open(t, `${catcher.url}/messages/${mail.id}?tab=delivery`);
  assert.match(await page.getByRole("tabpanel").innerText(), /May be released\s+Because\s+catcher stopped/);
});

test("the dialog suggests allowed recipients, keeps what was typed, and takes names and semicolons", async (t) => {
  const real = await startCatcher(t);
  const catcher = await startCatcher(t, { args: [`--relay=smtp://127.0.0.1:${real.smtpPort}`, "--relay-allow=*@example.com"] });
  const mail = await deliver(catcher, { to: "reader@example.com, buyer@example.org" });
  const page = await open(t, `${catcher.url}/messages/${mail.id}`);
  const { dialog, input, submit } = await openDialog(page);
  assert.equal(await input.inputValue(), "reader@example.com");

  await input.fill("Boss <boss@example.org>");
  await submit.click();
  await dialog.getByRole("alert").getByText("boss@example.org").waitFor();
  assert.equal(await input.inputValue(), "Boss <boss@example.org>");

  await input.fill('Boss <boss@example.com>; "Doe, J" <doe@example.com> ; qa@example.com,');
  await submit.click();
  await gone(dialog);
  const { body } = await real.api("GET", "/v1/messages");
  assert.deepEqual(body.messages.map(({ envelope }) => envelope.to), [["boss@example.com", "doe@example.com", "qa@example.com"]]);
});

/** Mailpit, as an SMTP server that is not ours and that insists on STARTTLS and on the right password. */
async function startStrictRelay(t, login) {
  const folder = temporaryFolder();
  const [key, certificate] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
  const subject = ["-subj", "/CN=relay", "-addext", "subjectAltName=IP:127.0.0.1"];
  await run("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, "-keyout", key, "-out", certificate]);
  const [smtpPort, httpPort] = await freePorts(2);
  const args = [
    ...["--disable-version-check", "--smtp-disable-rdns", `--database=${join(folder, "mail.db")}`],
    ...[`--smtp=127.0.0.1:${smtpPort}`, `--listen=127.0.0.1:${httpPort}`],
    ...["--smtp-require-starttls", `--smtp-tls-cert=${certificate}`, `--smtp-tls-key=${key}`],
  ];
  const server = spawn("mailpit", args, { env: { ...process.env, MP_SMTP_AUTH: login }, stdio: "ignore" });
  await once(server, "spawn");
  t.after(() => server.kill() && once(server, "close"));
  for (const port of [smtpPort, httpPort]) await untilListening(port, server);
  const mails = async () => (await (await fetch(`http://127.0.0.1:${httpPort}/api/v1/messages`)).json()).messages;
  return { address: `127.0.0.1:${smtpPort}`, certificate, mails };
}

async function untilListening(port, server) {
  while (server.exitCode === null) {
    const socket = connect(port, "127.0.0.1");
    const isListening = await once(socket, "connect").then(() => true, () => false);
    socket.destroy();
    if (isListening) return;
  }
  throw new Error("Mailpit did not start");
}

test("a mail is released through a server that needs STARTTLS and a login, and a wrong password is recorded", async (t) => {
  const relay = await startStrictRelay(t, "ops:s3cret");
  async function releaseWith(password) {
    const args = [`--relay=smtp://ops:${password}@${relay.address}`, `--relay-ca=${relay.certificate}`, "--relay-allow=*@example.com"];
    const catcher = await startCatcher(t, { args });
    const mail = await deliver(catcher, { subject: "Invoice" });
    const page = await open(t, `${catcher.url}/messages/${mail.id}?tab=delivery`);
    await (await openDialog(page)).submit.click();
    return page;
  }

  const refused = await releaseWith("mistyped");
  await refused.getByRole("dialog").getByText("the login was refused with 535").waitFor();
  await refused.locator("#panel").getByText("Release failed").waitFor();
  assert.doesNotMatch(await refused.content(), /mistyped/);
  assert.deepEqual(await relay.mails(), []);

  const accepted = await releaseWith("s3cret");
  await accepted.getByRole("tabpanel").getByText("Released", { exact: true }).waitFor();
  const received = (await relay.mails()).map((mail) => [mail.Subject, mail.To[0].Address, mail.Username]);
  assert.deepEqual(received, [["Invoice", "reader@example.com", "ops"]]);
});
