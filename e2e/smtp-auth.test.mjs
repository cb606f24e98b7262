// nodemailer with empty credentials, which is what Auth.js and unset variables give it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import nodemailer from "nodemailer";
import { startCatcher } from "./catcher.mjs";

const emptyLogins = [
  { user: undefined, pass: undefined },
  { user: "", pass: "" },
  { user: "app", pass: "" },
];

function send(catcher, auth) {
  const transport = nodemailer.createTransport({ host: "127.0.0.1", port: catcher.smtpPort, auth });
  return transport.sendMail({ from: "app@example.com", to: "reader@example.com", text: "Hello" });
}

test("with --no-smtp-auth, nodemailer sends with any credentials", async (t) => {
  const catcher = await startCatcher(t, { env: { CATCHER_NO_SMTP_AUTH: "true" } });
  for (const auth of [...emptyLogins, { user: "app", pass: "secret" }]) await send(catcher, auth);
  assert.equal((await catcher.api("GET", "/v1/messages")).body.messages.length, 4);
});

test("by default, empty credentials show under Refused with a hint", { timeout: 30_000 }, async (t) => {
  const catcher = await startCatcher(t);
  await assert.rejects(send(catcher, emptyLogins[1]), /Missing credentials/);
  let page = "";
  while (!page.includes("hung up after EHLO")) {
    await delay(10, null, { signal: t.signal });
    page = await (await fetch(`${catcher.url}/refused`)).text();
  }
  assert.match(page, /credentials may be empty.*--no-smtp-auth/);
});
