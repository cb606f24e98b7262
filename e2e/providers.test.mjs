// Sending through the providers' official npm SDKs.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as sesV1 from "@aws-sdk/client-ses";
import * as sesV2 from "@aws-sdk/client-sesv2";
import nodemailer from "nodemailer";
import { Resend } from "resend";
import { awsOptions, from, sdks, startWithProviders } from "./provider-sdks.mjs";

const subject = "Grüße, 世界 🎉";
const text = "Your code is 481516";
// Every byte value, under a name that suggests text.
const file = { filename: "données.csv", content: Buffer.from(Array.from({ length: 1024 }, (_, i) => i % 256)) };

const newInbox = async (catcher) => (await catcher.api("POST", "/v1/inboxes", {})).body;
const claim = async (catcher, inbox) => (await catcher.api("POST", "/v1/claims", { inbox: inbox.id, waitMs: 0 })).body;
const open = async (catcher, receipt) => (await catcher.api("GET", `/v1/messages/${receipt.messageId}`)).body;
const stored = async (catcher) => (await catcher.api("GET", "/v1/messages")).body.messages;

for (const { name, protocol, connect, invalid, throttled } of sdks) {
  test(name, async (t) => {
    const catcher = await startWithProviders(t);
    const sdk = connect(catcher.providersUrl, "SG.fake");

    await t.test("a mail keeps its Bcc, its subject and its attachment's bytes", async () => {
      const hidden = await newInbox(catcher);
      const id = await sdk.send({ to: "reader@example.com", bcc: hidden.address, subject, text, file });
      const receipt = await claim(catcher, hidden);
      assert.equal(receipt.code, "481516");

      const mail = await open(catcher, receipt);
      assert.equal(mail.subject, subject);
      assert.deepEqual(mail.from, { name: "Shop", address: "app@example.com" });
      assert.deepEqual(mail.envelope.to, ["reader@example.com", hidden.address]);
      assert.ok(!JSON.stringify(mail.headers).includes(hidden.address));
      assert.deepEqual([mail.session.protocol, mail.session.providerMessageId], [protocol, id]);
      assert.deepEqual(mail.warnings, []);
      assert.equal(mail.attachments[0].filename, file.filename);
      assert.deepEqual(Buffer.from(await (await fetch(catcher.url + mail.attachments[0].url)).arrayBuffer()), file.content);
    });

    await t.test("each entry of a batch is its own mail", async () => {
      const inboxes = [await newInbox(catcher), await newInbox(catcher)];
      const people = inboxes.map(({ address }, i) => ({ to: address, code: `23429${i}` }));
      const ids = await sdk.sendBatch(people);
      for (const [i, inbox] of inboxes.entries()) {
        const mail = await open(catcher, await claim(catcher, inbox));
        assert.deepEqual([mail.code, mail.envelope.to, mail.session.providerMessageId], [people[i].code, [inbox.address], ids[i]]);
      }
    });

    await t.test("a refusal is the SDK's own error, and the claim's verdict", async () => {
      const inbox = await newInbox(catcher);
      await assert.rejects(sdk.send({ to: inbox.address, bcc: "nobody", subject, text }), invalid);
      const receipt = await claim(catcher, inbox);
      assert.equal(receipt.verdict, "smtp_rejected");
      assert.match(receipt.explanation, /HTTP 4\d\d/);
    });

    await t.test("a 4xx fault is the SDK's throttling error", async () => {
      const inbox = await newInbox(catcher);
      await catcher.api("POST", "/v1/faults", { inbox: inbox.id, reply: 451, times: 1 });
      await assert.rejects(sdk.send({ to: inbox.address, subject, text }), throttled);
      await sdk.send({ to: inbox.address, subject, text });
      assert.equal((await claim(catcher, inbox)).code, "481516");
    });

    await t.test("the API key marks a run", async () => {
      await connect(catcher.providersUrl, "run-nightly").send({ to: "reader@example.com", subject, text });
      assert.deepEqual((await stored(catcher))[0].runIds, ["nightly"]);
    });
  });
}

test("Nodemailer's SES transport verifies without a mail, and sends", async (t) => {
  const catcher = await startWithProviders(t);
  const sesClient = new sesV2.SESv2Client(awsOptions(catcher.providersUrl));
  const transport = nodemailer.createTransport({ SES: { sesClient, SendEmailCommand: sesV2.SendEmailCommand } });
  assert.equal(await transport.verify(), true);
  await transport.sendMail({ from, to: "reader@example.com", bcc: "audit@example.com", subject, text });
  assert.deepEqual((await stored(catcher)).map(({ envelope }) => envelope.to), [["reader@example.com", "audit@example.com"]]);
});

test("both SES versions share templates, which outlast a restart, and report a quota", async (t) => {
  const catcher = await startWithProviders(t);
  const Template = { TemplateName: "welcome", SubjectPart: "For {{name}}", HtmlPart: "<p>Hello & welcome</p>" };
  await new sesV1.SESClient(awsOptions(catcher.providersUrl)).send(new sesV1.CreateTemplateCommand({ Template }));
  await catcher.stop();
  await catcher.start();

  const v1 = new sesV1.SESClient(awsOptions(catcher.providersUrl));
  const v2 = new sesV2.SESv2Client(awsOptions(catcher.providersUrl));
  const named = { TemplateName: "welcome" };
  assert.deepEqual((await v1.send(new sesV1.GetTemplateCommand(named))).Template, Template);
  assert.equal((await v2.send(new sesV2.GetEmailTemplateCommand(named))).TemplateContent.Html, Template.HtmlPart);
  assert.ok((await v1.send(new sesV1.ListTemplatesCommand({}))).TemplatesMetadata[0].CreatedTimestamp instanceof Date);
  assert.equal((await v2.send(new sesV2.ListEmailTemplatesCommand({}))).TemplatesMetadata[0].TemplateName, "welcome");
  const Destination = { ToAddresses: ["reader@example.com"] };
  await v1.send(new sesV1.SendTemplatedEmailCommand({ Source: from, Destination, Template: "welcome", TemplateData: '{"name": "Ann"}' }));
  assert.equal((await stored(catcher))[0].subject, "For Ann");

  await v2.send(new sesV2.DeleteEmailTemplateCommand(named));
  await assert.rejects(v1.send(new sesV1.GetTemplateCommand(named)), sesV1.TemplateDoesNotExistException);
  await assert.rejects(v2.send(new sesV2.GetEmailTemplateCommand(named)), sesV2.NotFoundException);

  assert.ok((await v1.send(new sesV1.GetSendQuotaCommand({}))).MaxSendRate > 1000);
  assert.ok((await v2.send(new sesV2.GetAccountCommand({}))).SendQuota.MaxSendRate > 1000);
});

test("Resend's idempotency key gives one mail", async (t) => {
  const catcher = await startWithProviders(t);
  const resend = new Resend("fake", { baseUrl: catcher.providersUrl });
  const send = () => resend.emails.send({ from, to: "reader@example.com", subject, text }, { idempotencyKey: "welcome/7" });
  assert.equal((await send()).data.id, (await send()).data.id);
  assert.equal((await stored(catcher)).length, 1);
});
