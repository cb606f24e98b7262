// The tasks run here as the Node functions that they are. Cypress passes their argument and result through JSON.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { Catcher, HandoffError } from "catcher-mail";
import { catcherTasks } from "catcher-mail/cypress";
import { codeMail, failure, startCatcher, temporaryFolder } from "./support.mjs";

async function setUp(t) {
  const server = await startCatcher(t);
  const receiptsFolder = join(temporaryFolder(), "receipts");
  const tasks = catcherTasks({ url: server.url, receiptsFolder });
  const json = (value) => JSON.parse(JSON.stringify(value));
  const task = async (name, argument = null) => json(await tasks[name](json(argument)));
  return { server, task, receiptsFolder };
}

const link = "https://app.example.com/t/Zq81xKfa02LmPw7c";
const button = (words, url = link) => `<p><a href="${url}" style="background:#06c;padding:12px">${words}</a></p>`;

const welcomes = [
  {
    subject: "Welcome to Acme!",
    html: `<p>We are glad to have you.</p>${button("Get started", "https://app.example.com/start?token=a81bd93c77e0")}`,
  },
  {
    subject: "Thanks for signing up",
    text: "Your account is ready. Use code WELCOME20 at https://shop.example.com/?ref=81723.",
  },
  {
    subject: "Welcome aboard",
    text: "We will send a separate email to verify your address.\n\nTake the tour: https://app.example.com/tour",
  },
  {
    subject: "Getting started with Acme",
    text: "Once you have verified your email, open your dashboard: https://app.example.com/home",
  },
  {
    subject: "Welcome to the club",
    text: "Look out for our confirmation email to activate your account.\n\nhttps://app.example.com/blog",
  },
  {
    subject: "Welcome!",
    text: "Hi! Please check your inbox for a verification email.\n\nRead the guide: https://app.example.com/guide",
  },
];

const verifications = [
  { subject: "Verify your email address", html: button("Verify email") },
  { subject: "Please confirm your account", text: `Follow this link: ${link}` },
  { subject: "Activate your Acme account", html: button("Activate") },
  {
    subject: "Confirmation instructions",
    html: `<p>Welcome!</p><p>You can confirm your account through the link below:</p>${button("Confirm")}`,
  },
  { subject: "Confirm your signup", html: button("Confirm your mail") },
  { subject: "One more step", html: `<p>Please confirm your email address to finish.</p>${button("Confirm")}` },
  { subject: "Almost there!", html: `<p>Tap the button to verify.</p>${button("Verify")}` },
  { subject: "Welcome to Acme, please verify your email", text: `Open ${link}` },
  {
    subject: "Welcome to Acme",
    html: `<p>Thanks for signing up! Please verify your email address.</p>${button("Verify")}`,
  },
  { subject: "Action required", text: `Complete your registration here: ${link}` },
  {
    subject: "Is this your email?",
    html: `<p>Confirm that this address belongs to you.</p>${button("Yes, it is mine")}`,
  },
  { subject: "Bitte bestätigen Sie Ihre E-Mail-Adresse", html: button("Bestätigen") },
  { subject: "Confirma tu cuenta", html: button("Confirmar") },
  { subject: "Your verification code", text: "Enter 481516 to continue." },
  { subject: "481516 is your Acme code", text: "Enter 481516 to verify your email address." },
  { subject: "Your Acme code", text: "Your code is 481516. It expires in 10 minutes." },
  { subject: "Your one-time passcode", text: "Use 481516 to finish signing up." },
  { subject: "Confirm your email", text: "Your confirmation code: 481516" },
  { subject: "Your security code", text: "481516\n\nDo not share this code." },
  { subject: "Your sign-up code", text: "Code: 481516" },
  { subject: "Finish setting up your account", html: button("Continue") },
  { subject: "Your OTP", text: "Your OTP is 481516." },
];

test("the verification mail is picked, although welcome mails came first", async (t) => {
  const { server, task } = await setUp(t);
  for (const mail of verifications) {
    await t.test(mail.subject, async () => {
      const inbox = await task("createInbox");
      for (const each of [...welcomes, mail]) await server.send({ to: inbox.address, ...each });
      const receipt = await task("waitForVerificationEmail", { inbox, waitMs: 0 });
      assert.deepEqual([receipt.subject, receipt.alsoMatched], [mail.subject, []]);
      if (JSON.stringify(mail).includes(link)) assert.equal(receipt.verificationUrl, link);
      else assert.equal(receipt.code, "481516");
    });
  }
});

test("a welcome mail alone is no verification mail, unless the test names its subject", async (t) => {
  const { server, task } = await setUp(t);
  const inbox = await task("createInbox");
  await server.send({ to: inbox.address, ...welcomes[0] });
  const error = await failure(task("waitForVerificationEmail", { inbox, waitMs: 0 }), HandoffError);
  assert.match(error.message, /^filter_mismatch: .*Welcome to Acme/s);
  assert.equal((await task("waitForVerificationEmail", { inbox, subject: "welcome" })).verdict, "claimed");
});

test("an inbox is named by address, ID or object, and runId only files the receipt", async (t) => {
  const { server, task } = await setUp(t);
  const inbox = await task("createInbox");
  const names = [inbox.address, inbox.address.toUpperCase(), inbox.id, inbox, { address: inbox.address }];
  for (const name of names) {
    await server.send({ to: inbox.address, ...verifications[0] });
    assert.equal((await task("waitForVerificationEmail", { inbox: name, runId: "nightly" })).runId, "nightly");
  }
  assert.equal((await task("listEmails", { inbox, runId: "nightly" })).messages.length, names.length);
  await assert.rejects(task("waitForEmail", { inbox: {} }), /inbox must be/);
  await assert.rejects(task("waitForEmail"), /no_boundary/);
});

test("triggeredAt parts old mail from new, whatever the test's clock says", async (t) => {
  const { server, task } = await setUp(t);
  const forms = { milliseconds: (ms) => ms, "ISO text": (ms) => new Date(ms).toISOString(), digits: String };
  for (const skewMs of [0, 8000, -8000]) {
    for (const [form, write] of Object.entries(forms)) {
      await t.test(`${skewMs} ms off, as ${form}`, async (t) => {
        const now = Date.now;
        t.mock.method(Date, "now", () => now() + skewMs);
        const inbox = await task("createInbox");
        await server.send(codeMail(inbox.address, "111213"));
        await delay(skewMs ? 500 : 2); // the offset is known only to within a round trip
        const triggeredAt = write(Date.now());
        await server.send(codeMail(inbox.address, "481516"));
        assert.equal(await task("waitForCode", { inbox, triggeredAt, waitMs: 0 }), "481516");
      });
    }
  }
  const inbox = await task("createInbox");
  for (const triggeredAt of ["soon", "", 0, 1_800_000_000]) {
    await assert.rejects(task("waitForCode", { inbox, triggeredAt }), /triggeredAt is/);
  }
});

test("the other tasks yield values, and receipts are saved without secrets", async (t) => {
  const { server, task, receiptsFolder } = await setUp(t);
  const inbox = await task("createInbox", { address: "buyer@example.com", runId: "nightly" });
  await server.send(codeMail(inbox.address, "111213"));
  assert.ok((await task("triggerInbox", inbox)).triggeredAt);
  await server.send(codeMail(inbox.address, "481516", { subject: "481516 is your code" }));
  await server.send({ to: inbox.address, ...verifications[0] });

  assert.equal(await task("waitForLink", { inbox }), link);
  await failure(task("waitForCode", { inbox, code: { length: 8 }, waitMs: 0 }), HandoffError);
  assert.equal(await task("waitForCode", { inbox }), "481516");
  assert.equal((await task("expectEmailCount", { inbox, count: 2, settleMs: 0 })).verdict, "met");
  assert.equal(await task("releaseInbox", { inbox: inbox.address }), null);
  await task("createInbox", { address: inbox.address });

  const saved = readdirSync(receiptsFolder).map((name) => readFileSync(join(receiptsFolder, name), "utf8"));
  assert.deepEqual(saved.map((text) => JSON.parse(text).verdict).sort(), [
    "claimed",
    "claimed",
    "extraction_failed",
    "met",
  ]);
  assert.doesNotMatch(saved.join(), /481516|Zq81|buyer@/);
});

test("a test whose lease has ended cannot act under the next one, even by address", async (t) => {
  const { server, task } = await setUp(t);
  const address = "admin@example.com";
  await task("releaseInbox", await task("createInbox", { address, quietMs: 0 }));
  const next = await new Catcher(server.url).inbox({ address });
  await server.send(codeMail(address, "481516"));

  await assert.rejects(task("waitForCode", { inbox: address }), /lease_ended/);
  await assert.rejects(task("triggerInbox", { address }), /lease_ended/);
  await assert.rejects(task("addFault", { inbox: address, reply: 550 }), /lease_ended/);
  assert.equal(await task("releaseInbox", address), null);
  assert.equal(await next.code({ waitMs: 0 }), "481516");
});

test("the whole mail, its files, source and checks, and faults", async (t) => {
  const { server, task } = await setUp(t);
  const inbox = await task("createInbox");
  const attachments = [
    { filename: "a.txt", content: "Größe" },
    { filename: "b.bin", content: Buffer.from([0, 255]) },
  ];
  const send = () => server.send(codeMail(inbox.address, "481516", { subject: "Hi {{name}}", attachments }));
  const fault = await task("addFault", { inbox, reply: 451 });
  await assert.rejects(send(), /451/);
  assert.equal(await task("removeFault", fault), null);
  await send();

  const mail = await task("waitForMessage", { inbox });
  assert.deepEqual([mail.code, mail.attachments[1].filename, mail.receipt.verdict], ["481516", "b.bin", "claimed"]);
  const messageId = mail.id;
  assert.equal(await task("readAttachment", { messageId, filename: "a.txt" }), "Größe");
  assert.equal(await task("readAttachment", { messageId, index: 1, encoding: "base64" }), "AP8=");
  await assert.rejects(task("readAttachment", { messageId }), /one of \["a.txt","b.bin"\]/);
  assert.match(await task("readSource", { messageId }), /^Subject: Hi \{\{name\}\}\r$/m);
  assert.equal((await task("checkMessage", { messageId })).findings[0].rule, "unrendered_template");
});

test("a mistaken argument gets the right form", async (t) => {
  const { task } = await setUp(t);
  const inbox = await task("createInbox");
  for (const [name, argument, form] of [
    ["waitForCode", inbox.address, /such as \{ inbox \}/],
    ["waitForLink", inbox, /such as \{ inbox \}/],
    ["createInbox", "owner@example.com", /such as \{ address:/],
    ["waitForEmail", { inbox, subjectRegex: /^Welcome/ }, /"subjectRegex" .* RegExp.* as a string/],
    ["listEmails", { inbox, subject: /^Welcome/ }, /"subject" .* RegExp/],
    ["waitForCode", { inbox, code: { pattern: /\d+/ } }, /"code.pattern" .* RegExp/],
    ["waitForEmail", { inbox, timeout: 5 }, /"timeout".*"waitMs"/],
    ["waitForCode", { inbox, length: 6 }, /"code": \{"length": 6\}/],
    ["expectEmailCount", { inbox }, /count: 1/],
    ["readSource", { id: "abc" }, /messageId: mail.id/],
  ]) {
    await assert.rejects(task(name, argument), form, name);
  }
});
