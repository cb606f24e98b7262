// The same tests run against catcher and against Mailpit itself, which is what shows that the two agree.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { MailpitClient as Client2 } from "mailpit-api";
import { MailpitClient as Client1 } from "mailpit-api-1";
import { Client, freePorts, startCatcher, temporaryFolder } from "./catcher.mjs";

async function startMailpit(t) {
  const [smtpPort, httpPort] = await freePorts(2);
  const server = new Client({ smtpPort, httpPort });
  const flags = [`--smtp=127.0.0.1:${smtpPort}`, `--listen=127.0.0.1:${httpPort}`, `--database=${join(temporaryFolder(), "mail.db")}`];
  const child = spawn("mailpit", [...flags, "--disable-version-check", "--smtp-disable-rdns"], { stdio: "ignore" });
  t.after(() => child.kill() && once(child, "close"));
  while (!(await fetch(`${server.url}/readyz`).catch(() => null))?.ok) {
    assert.equal(child.exitCode, null, "Mailpit did not start");
    await delay(20);
  }
  return server;
}

const terms = Buffer.from("%PDF-1.4 \xff\x00 terms", "latin1");
const mails = [
  {
    from: "Shop Désk <shop@example.com>",
    to: "Réader <reader+signup@example.com>",
    cc: "buyer@example.com",
    bcc: "audit@example.com",
    replyTo: "help@example.com",
    subject: "Welcome à bord",
    messageId: "<welcome@example.com>",
    date: new Date("2025-01-31T10:00:00Z"),
    text: "Your code is 481516.\n",
    html: '<p>Your code is 481516.</p><img src="cid:logo@example.com">',
    headers: { "X-Tags": "Onboarding, beta", "List-Unsubscribe": "<mailto:stop@example.com>, <https://example.com/stop>" },
    attachments: [
      { filename: "logo.png", content: "png", cid: "logo@example.com" },
      { filename: "terms.pdf", content: terms },
    ],
  },
  { from: "app+billing@example.com", to: "proofreader@example.com", subject: "Invoice 7", text: "Total due. ".repeat(900) },
  { to: "reader@example.com", subject: "Reset your password", html: "<p>Choose a <b>new</b> secret.</p>" },
];

const searches = {
  "to:reader@example.com": "Reset Invoice",
  "TO:READER+signup": "Welcome",
  "to:Réader": "Welcome",
  "to:buyer": "",
  "cc:buyer": "Welcome",
  "bcc:audit@example.com": "Welcome",
  "reply-to:help": "Welcome",
  "from:shop": "Welcome",
  "addressed:audit": "Welcome",
  "-addressed:help": "Reset Invoice",
  "subject:Reset your password": "Reset",
  'subject:"your password"': "Reset",
  '"subject:your password"': "Reset",
  'subject:"password your"': "",
  "!subject:invoice to:reader": "Reset Welcome",
  "message-id:welcome@": "Welcome",
  "tag:onboarding": "Welcome",
  "tag:onboard": "",
  "tag:billing": "Invoice",
  "-is:tagged": "Reset",
  "is:unread": "Reset Invoice Welcome",
  "is:read": "",
  "has:attachment": "Welcome",
  "-has:inline": "Reset Invoice",
  "larger:8k": "Invoice",
  "smaller:0.005MB": "Reset Welcome",
  "after:2025/01/31": "Reset Invoice Welcome",
  'before:"2025-01-31 23:00"': "",
  "-after:2099-01-01 4815": "Welcome",
  "terms.pdf": "Welcome",
  '"new secret"': "Reset",
  "invoice OR reset": "",
  "colour:red": "",
};

const subjects = (page) => page.messages.map((entry) => entry.Subject.split(" ")[0]).join(" ");
const pick = (from, like) => Object.fromEntries(Object.keys(like).map((key) => [key, from[key]]));
const assertHas = (got, want) => assert.deepEqual(pick(got, want), want);

const cases = {
  async "lists newest first, in pages"(api) {
    const page = await api.listMessages(1, 5);
    assert.equal(subjects(page), "Invoice Welcome");
    const tags = ["beta", "billing", "Onboarding", "signup"];
    assertHas(page, { total: 3, unread: 3, count: 2, messages_count: 3, messages_unread: 3, start: 1, tags });
    assertHas(page.messages[1], {
      MessageID: "welcome@example.com",
      Read: false,
      From: { Name: "Shop Désk", Address: "shop@example.com" },
      To: [{ Name: "Réader", Address: "reader+signup@example.com" }],
      Bcc: [{ Name: "", Address: "audit@example.com" }],
      Tags: ["beta", "Onboarding", "signup"],
      Attachments: 1,
      Snippet: "Your code is 481516.",
    });
    assert.ok(Math.abs(Date.parse(page.messages[1].Created) - Date.now()) < 60_000);
  },

  async searches(api) {
    for (const [query, want] of Object.entries(searches)) {
      assert.equal(subjects(await api.searchMessages({ query, tz: "Europe/Paris" })), want, query);
    }
    await api.getMessageSummary("latest");
    const page = await api.searchMessages({ query: "to:reader", start: 1, limit: 1 });
    assertHas(page, { total: 3, count: 1, messages_count: 3, messages_unread: 2 });
    assert.equal(subjects(page), "Invoice");
    await assert.rejects(api.searchMessages({ query: "" }), /400/);
  },

  async "gives a whole message, and marks it read"(api) {
    const message = await api.waitForMessage({ query: "subject:welcome" });
    assertHas(message, {
      Subject: "Welcome à bord",
      ReturnPath: "shop@example.com",
      Cc: [{ Name: "", Address: "buyer@example.com" }],
      Bcc: [{ Name: "", Address: "audit@example.com" }],
      Text: "Your code is 481516.\r\n",
      HTML: mails[0].html,
    });
    assert.equal(Date.parse(message.Date), mails[0].date.getTime());
    assertHas(message.ListUnsubscribe, { Links: ["mailto:stop@example.com", "https://example.com/stop"], Errors: "" });
    assert.equal(subjects(await api.searchMessages({ query: "is:read" })), "Welcome");

    const [[file], [logo]] = [message.Attachments, message.Inline];
    assertHas(file, { PartID: "2", FileName: "terms.pdf", ContentType: "application/pdf", Size: terms.length });
    assert.equal(file.Checksums.SHA256, createHash("sha256").update(terms).digest("hex"));
    const part = await api.getMessageAttachment(message.ID, file.PartID);
    const blob = part instanceof Blob ? part : new Blob([part.data], { type: part.contentType }); // 2.x gives a Blob
    assert.deepEqual([Buffer.from(await blob.arrayBuffer()), blob.type], [terms, "application/pdf"]);
    assert.ok((await api.renderMessageHTML(message.ID)).includes(`src="/api/v1/message/${message.ID}/part/${logo.PartID}"`));
    assert.equal(await api.renderMessageText(message.ID), message.Text);
    assertHas(await api.getMessageHeaders(message.ID), { "Message-Id": ["<welcome@example.com>"], Bcc: ["audit@example.com"] });

    assert.match((await api.getMessageSummary("latest")).Text, /Choose a .?new.? secret/);
    assert.match(await api.getMessageSource("latest"), /^Subject: Reset your password\r$/m);
    await assert.rejects(api.getMessageSummary("absent"), /404/);
  },

  async "marks and deletes"(api) {
    const [reset] = (await api.listMessages()).messages;
    await api.setReadStatus({ Read: true });
    await api.setReadStatus({ IDs: [reset.ID] });
    await api.setReadStatus({ Read: false, Search: "invoice" });
    assert.equal(subjects(await api.searchMessages({ query: "is:unread" })), "Reset Invoice");
    await api.deleteMessages({ IDs: [reset.ID] });
    await api.deleteMessagesBySearch({ query: "has:attachment" });
    assert.equal(subjects(await api.listMessages()), "Invoice");
    await api.deleteMessages();
    assertHas(await api.waitForMessages({ count: 0 }), { messages: [], tags: [] });
  },

  async "tags"(api) {
    const [reset] = (await api.listMessages()).messages;
    await api.setTags({ IDs: [reset.ID], Tags: ["urgent", "beta"] });
    await api.renameTag("beta", "early access");
    await api.deleteTag("billing");
    assert.deepEqual(await api.getTags(), ["early access", "Onboarding", "signup", "urgent"]);
    assertHas(await api.getInfo(), { Messages: 3, Unread: 3, Tags: { "early access": 2, Onboarding: 1, signup: 1, urgent: 1 } });
    assertHas(await api.getConfiguration(), { Label: "", SpamAssassin: false, ChaosEnabled: false });
    await assert.rejects(api.deleteTag("absent"), /400/);
  },

  async sends(api) {
    const draft = { From: { Email: "app@example.com", Name: "Shop, Désk" }, To: [{ Email: "reader@example.com" }] };
    const { ID } = await api.sendMessage({
      ...draft,
      Bcc: ["audit@example.com"],
      Subject: "Café",
      Text: "Grüße",
      Tags: ["sent"],
      Headers: { "X-Order": "7" },
      Attachments: [{ Filename: "terms.pdf", Content: terms.toString("base64") }],
    });
    const message = await api.getMessageSummary(ID);
    assertHas(message, {
      From: { Name: "Shop, Désk", Address: "app@example.com" },
      Bcc: [{ Name: "", Address: "audit@example.com" }],
      Subject: "Café",
      Text: "Grüße",
      Tags: ["sent"],
    });
    assertHas(message.Attachments[0], { FileName: "terms.pdf", ContentType: "application/pdf", Size: terms.length });
    assertHas(await api.getMessageHeaders(ID), { "X-Order": ["7"] });
    await assert.rejects(api.sendMessage({ ...draft, To: [{ Email: "nobody" }] }), /400.*invalid To address/);
  },
};

async function followsEvents(server) {
  const api = new Client1(server.url);
  const after = async (type, action) => (await Promise.all([api.waitForEvent(type), action()]))[0].Data;
  try {
    await api.waitForEvent("stats");
    const { ID, Subject } = await after("new", () => server.send(mails[2]));
    assert.equal(Subject, "Reset your password");
    while ((await api.waitForEvent("stats")).Data.Total !== 1);
    assert.deepEqual(await after("update", () => api.getMessageSummary(ID)), { ID, Read: true });
    assert.deepEqual(await after("update", () => api.setTags({ IDs: [ID], Tags: ["seen"] })), { ID, Tags: ["seen"] });
    assert.deepEqual(await after("delete", () => api.deleteMessages({ IDs: [ID] })), { ID });
    assert.equal(await after("truncate", () => api.deleteMessages()), null);
  } finally {
    api.disconnect();
  }
}

const noMailpit = spawnSync("mailpit", ["--help"]).error && "mailpit is not on PATH";

for (const [product, start, skip] of [
  ["catcher", startCatcher, false],
  ["Mailpit", startMailpit, noMailpit],
]) {
  test(product, { skip, timeout: 120_000 }, async (t) => {
    const server = await start(t);
    await t.test("mailpit-api 1 follows events", () => followsEvents(server));
    for (const [version, api] of [
      [1, new Client1(server.url)],
      [2, new Client2(server.url)],
    ]) {
      for (const [name, check] of Object.entries(cases)) {
        await t.test(`mailpit-api ${version} ${name}`, async () => {
          await api.deleteMessages();
          for (const mail of mails) await server.send(mail);
          await check(api);
        });
      }
    }
  });
}
