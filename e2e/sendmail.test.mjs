import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import nodemailer from "nodemailer";
import { catcherBinary, run, startCatcher, temporaryFolder } from "./catcher.mjs";

/** Starts a catcher, and gives a link to the binary that sends to it. */
async function linkAs(t, name) {
  const catcher = await startCatcher(t);
  const path = join(temporaryFolder(), name);
  symlinkSync(await catcherBinary(), path);
  process.env.MP_SENDMAIL_SMTP_ADDR = `127.0.0.1:${catcher.smtpPort}`;
  async function newest() {
    const [{ id }] = (await catcher.api("GET", "/v1/messages")).body.messages;
    return (await catcher.api("GET", `/v1/messages/${id}`)).body;
  }
  return { path, newest };
}

test("nodemailer's sendmail transport", async (t) => {
  const { path, newest } = await linkAs(t, "sendmail");
  await nodemailer
    .createTransport({ sendmail: true, path })
    .sendMail({ from: "app@example.com", to: "reader@example.com", bcc: "audit@example.com", text: "Above\n.\nBelow\n" });
  const { envelope, text } = await newest();
  assert.deepEqual(envelope, { from: "app@example.com", to: ["reader@example.com", "audit@example.com"] });
  assert.equal(text, "Above\r\n.\r\nBelow\r\n");
});

test("PHP's mail()", { skip: spawnSync("php", ["-v"]).error && "php is not on PATH" }, async (t) => {
  const { path, newest } = await linkAs(t, "mhsendmail");
  const script = `exit(mail("reader@example.com", "Hi", "Your code is 481516.", ["Bcc" => "audit@example.com"], "-fapp@example.com") ? 0 : 1);`;
  await run("php", ["-d", `sendmail_path=${path} -t -i`, "-r", script]);
  const { envelope, headers, code } = await newest();
  assert.deepEqual(envelope, { from: "app@example.com", to: ["reader@example.com", "audit@example.com"] });
  assert.deepEqual([headers.map(({ name }) => name), code], [["To", "Subject"], "481516"]);
});
