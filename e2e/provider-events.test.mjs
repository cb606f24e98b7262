// Delivery events: the providers' own verifiers, and the inspector's buttons.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { promisify } from "node:util";
import { SendEmailCommand, SESv2Client } from "@aws-sdk/client-sesv2";
import { EventWebhook, EventWebhookHeader } from "@sendgrid/eventwebhook";
import { Resend } from "resend";
import SnsValidator from "sns-validator";
import { button, useBrowser } from "./browser.mjs";
import { awsOptions, from, sdks, startWithProviders } from "./provider-sdks.mjs";

const open = useBrowser();
const mail = { to: "reader@example.com", bcc: "audit@example.com", subject: "Grüße <&>", text: "Hello" };

/** Starts a catcher, and an app that takes one provider's events. `nextEvent()` gives `{ headers, body }`. */
async function startWithApp(t, protocol) {
  const app = createServer(async (request, response) => {
    app.emit("event", { headers: request.headers, body: await text(request) });
    response.writeHead(202).end();
  }).listen(0, "127.0.0.1");
  await once(app, "listening");
  t.after(() => app.close());
  const catcher = await startWithProviders(t, [`--provider-events=${protocol}=http://127.0.0.1:${app.address().port}/hooks`]);
  const { providers } = (await catcher.api("GET", "/v1/providers")).body;
  const key = providers.find(({ name }) => name === protocol).verificationKey;
  return { catcher, key, nextEvent: async () => (await once(app, "event"))[0] };
}

/** Sends `mail` through a provider's SDK, and gives the provider's ID and catcher's. */
async function send(catcher, protocol) {
  const providerId = await sdks.find((sdk) => sdk.protocol === protocol).connect(catcher.providersUrl, "SG.fake").send(mail);
  return { providerId, id: (await catcher.api("GET", "/v1/messages")).body.messages[0].id };
}

async function bounce(t, protocol) {
  const { catcher, key, nextEvent } = await startWithApp(t, protocol);
  const { providerId, id } = await send(catcher, protocol);
  const [event, answer] = await Promise.all([nextEvent(), catcher.api("POST", `/v1/messages/${id}/events`, { type: "bounced" })]);
  assert.deepEqual(answer, { status: 200, body: { status: 202 } });
  return { ...event, catcher, key, providerId };
}

test("SendGrid's verifier accepts an event", async (t) => {
  const { headers, body, key, providerId } = await bounce(t, "sendgrid");
  const verifier = new EventWebhook();
  const [signature, timestamp] = [EventWebhookHeader.SIGNATURE(), EventWebhookHeader.TIMESTAMP()].map((name) => headers[name.toLowerCase()]);
  const verify = (payload) => verifier.verifySignature(verifier.convertPublicKeyToECDSA(key), payload, signature, timestamp);
  assert.equal(verify(body), true);
  assert.equal(verify(body.replace("bounce", "open")), false);
  assert.equal(JSON.parse(body)[0].sg_message_id.split(".")[0], providerId);
});

test("Resend's verifier accepts an event", async (t) => {
  const { headers, body, key, providerId, catcher } = await bounce(t, "resend");
  const signed = { id: headers["svix-id"], timestamp: headers["svix-timestamp"], signature: headers["svix-signature"] };
  const { webhooks } = new Resend("fake", { baseUrl: catcher.providersUrl });
  const verify = (payload) => webhooks.verify({ payload, headers: signed, webhookSecret: key });
  assert.equal(verify(body).data.email_id, providerId);
  assert.throws(() => verify(body.replace("bounced", "opened")));
});

test("SNS's validator accepts the event of an SES simulator address, given catcher's host and certificate", async (t) => {
  const { catcher, nextEvent } = await startWithApp(t, "ses");
  const ca = await (await fetch(`${catcher.url}/v1/certificate`)).text();
  https.globalAgent.options.ca = ca;
  const client = new SESv2Client({ ...awsOptions(catcher.providersTlsUrl), requestHandler: { httpsAgent: new https.Agent({ ca }) } });
  const command = new SendEmailCommand({
    FromEmailAddress: from,
    Destination: { ToAddresses: ["bounce+signup@simulator.amazonses.com"] },
    Content: { Simple: { Subject: { Data: mail.subject }, Body: { Text: { Data: mail.text } } } },
  });
  const [{ body }, { MessageId }] = await Promise.all([nextEvent(), client.send(command)]);

  const validator = new SnsValidator(/^127\.0\.0\.1:\d+$/);
  const validate = promisify(validator.validate.bind(validator));
  const notification = JSON.parse((await validate(body)).Message);
  assert.deepEqual([notification.notificationType, notification.mail.messageId], ["Bounce", MessageId]);
  await assert.rejects(validate(body.replace("Permanent", "Transient")), /signature is invalid/);
});

test("the Delivery tab shows the request, and its buttons send events", async (t) => {
  const { catcher, nextEvent } = await startWithApp(t, "postmark");
  const { id, providerId } = await send(catcher, "postmark");
  const page = await open(t, `${catcher.url}/messages/${id}?tab=delivery`);
  await page.getByRole("heading", { name: "Request to Postmark" }).waitFor();
  await page.getByText("POST /email").waitFor();
  assert.ok(!(await page.content()).includes("SG.fake"));

  await page.getByLabel("Recipient of the event").selectOption(mail.bcc);
  for (const [label, recordType] of Object.entries({ Delivered: "Delivery", Bounced: "Bounce", Complained: "SpamComplaint" })) {
    const [{ body }] = await Promise.all([nextEvent(), button(page, label).click()]);
    const { RecordType, MessageID, Email, Recipient } = JSON.parse(body);
    assert.deepEqual([RecordType, MessageID, Email ?? Recipient], [recordType, providerId, mail.bcc]);
    await page.getByText(`Sent “${label.toLowerCase()}”. The app answered 202.`).waitFor();
  }

  await page.goto(`${catcher.url}/messages/${(await send(catcher, "mailgun")).id}?tab=delivery`);
  await button(page, "Bounced").click();
  await page.getByText("start catcher with --provider-events mailgun=URL").waitFor();

  await page.goto(`${catcher.url}/setup`);
  await page.getByText("Resend", { exact: true }).click();
  await page.getByText(`RESEND_BASE_URL=${catcher.providersUrl}`).waitFor();
});
