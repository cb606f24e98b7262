import assert from "node:assert/strict";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { Catcher } from "catcher-mail";
import { catcherTasks } from "catcher-mail/cypress";
import { codeMail, listen, setUp, startCatcher } from "./support.mjs";

const everyByte = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

test("message claims a mail and gives all of it, behind a login and a base path", async (t) => {
  const server = await startCatcher(t, { args: ["--auth=tester:secret"], basePath: "/mail" });
  const catcher = new Catcher(server.url.replace("//", "//tester:secret@"));
  const inbox = await catcher.inbox();
  await server.send({
    to: inbox.address,
    subject: "Hi {{name}}",
    text: "Your code is 481516.",
    html: "<p>Your code is <b>481516</b>.</p>",
    attachments: [
      { filename: "größe.bin", content: everyByte },
      { filename: "error.json", content: '{"error":"x","detail":"y"}' },
    ],
  });

  const mail = await inbox.message();
  assert.deepEqual(
    [mail.subject, mail.from.address, mail.text.trim(), mail.code, mail.link, mail.receipt.messageId],
    ["Hi {{name}}", "app@example.com", "Your code is 481516.", "481516", null, mail.id],
  );
  assert.match(mail.html, /<b>481516<\/b>/);
  const [binary, problem] = mail.attachments;
  assert.deepEqual([binary.filename, await binary.bytes()], ["größe.bin", everyByte]);
  assert.equal(String(await problem.bytes()), '{"error":"x","detail":"y"}');
  assert.equal((await mail.raw()).length, mail.size);
  assert.equal((await mail.checks()).findings[0].rule, "unrendered_template");
  await assert.rejects(inbox.message({ waitMs: 0 }), { verdict: "already_claimed" });
  assert.deepEqual(await (await catcher.message(mail.id)).attachments[0].bytes(), everyByte);
});

test("a mail has the link that the claim asked for", async (t) => {
  const { server, inbox } = await setUp(t);
  const html =
    '<a href="https://example.com/accept?token=d41c7e0b">Accept</a> <a href="https://example.com/no">Decline</a>';
  await server.send({ to: inbox.address, subject: "Invitation", html });
  assert.equal((await inbox.message({ link: { text: "Decline" } })).link, "https://example.com/no");
});

test("the parts of a deleted mail are refused, not empty", async (t) => {
  const { server, inbox } = await setUp(t);
  await server.send(codeMail(inbox.address, "481516", { attachments: [{ filename: "a.txt", content: "a" }] }));
  const mail = await inbox.message();
  await server.api("DELETE", `/v1/messages/${mail.id}`);
  await assert.rejects(mail.raw(), { name: "RefusalError", status: 404 });
  await assert.rejects(mail.attachments[0].bytes(), { name: "RefusalError", status: 404 });
});

test("a fault breaks sending for its inbox only, until it is used up or removed", async (t) => {
  const { server, catcher, inbox } = await setUp(t);
  const send = ({ address }) => server.send(codeMail(address, "481516"));
  await inbox.fault({ reply: 451, times: 1 });
  await send(await catcher.inbox());
  await assert.rejects(send(inbox), /451/);
  await send(inbox);

  const fault = await inbox.fault({ reply: 550 });
  await assert.rejects(send(inbox), /550/);
  await catcher.removeFault(fault.id);
  await send(inbox);
});

test("a provider event reaches the app once, whatever the app does with it", async (t) => {
  const events = [];
  const app = createServer(async (request, response) => {
    const { type } = await json(request);
    events.push(type);
    if (type === "email.complained") response.destroy();
    else response.writeHead(503).end();
  });
  const eventsUrl = `${await listen(t, app)}/events`;
  const server = await startCatcher(t, { args: ["--providers=127.0.0.1:0", `--provider-events=resend=${eventsUrl}`] });
  const catcher = new Catcher(server.url);
  const resend = (await catcher.providers()).find(({ name }) => name === "resend");
  assert.equal(resend.eventsUrl, eventsUrl);

  const inbox = await catcher.inbox();
  await fetch(`${resend.url}/emails`, {
    method: "POST",
    headers: { Authorization: "Bearer re_test", "Content-Type": "application/json" },
    body: JSON.stringify({ from: "app@example.com", ...codeMail(inbox.address, "481516") }),
  });
  const mail = await inbox.message();
  assert.equal((await mail.providerEvent({ type: "bounced", recipient: inbox.address })).status, 503);
  await assert.rejects(mail.providerEvent({ type: "complained" }), { name: "RefusalError" });
  await assert.rejects(mail.providerEvent("bounced"), /such as \{ type: "bounced" \}/);
  const { sendProviderEvent } = catcherTasks({ url: server.url });
  assert.equal((await sendProviderEvent({ messageId: mail.id, type: "delivered" })).status, 503);
  assert.deepEqual(events, ["email.bounced", "email.complained", "email.delivered"]);
});
