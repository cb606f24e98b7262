// The providers' official npm SDKs, each with fake credentials and pointed at a catcher on loopback.
import * as sesV1 from "@aws-sdk/client-ses";
import * as sesV2 from "@aws-sdk/client-sesv2";
import sendgrid from "@sendgrid/mail";
import Mailgun from "mailgun.js";
import nodemailer from "nodemailer";
import { ServerClient } from "postmark";
import { Resend } from "resend";
import { freePorts, startCatcher } from "./catcher.mjs";

process.env.AWS_EC2_METADATA_DISABLED = "true";

export const from = "Shop <app@example.com>";

/** Starts a catcher with both provider ports, whose URLs are `providersUrl` and `providersTlsUrl`. */
export async function startWithProviders(t, args = []) {
  const [plain, tls] = await freePorts(2);
  const catcher = await startCatcher(t, { args: [`--providers=127.0.0.1:${plain}`, `--providers-tls=127.0.0.1:${tls}`, ...args] });
  return Object.assign(catcher, { providersUrl: `http://127.0.0.1:${plain}`, providersTlsUrl: `https://127.0.0.1:${tls}` });
}

export const awsOptions = (endpoint, key = "fake") => ({
  endpoint,
  region: "us-east-1",
  credentials: { accessKeyId: key, secretAccessKey: "fake" },
  defaultsMode: "standard",
  maxAttempts: 1,
});

/*
 * Each SDK is a function of a base URL and an API key. It gives:
 *   send({ to, bcc, subject, text, file }), which returns the provider's ID or throws the SDK's own error
 *   sendBatch(people), which sends "Your code is CODE" to each { to, code } in one call
 */

function amazonV1(url, key) {
  const client = new sesV1.SESClient(awsOptions(url, key));
  return {
    async send({ to, bcc, subject, text, file }) {
      const Destination = { ToAddresses: [to], BccAddresses: bcc && [bcc] };
      if (!file) {
        const Message = { Subject: { Data: subject }, Body: { Text: { Data: text } } };
        return (await client.send(new sesV1.SendEmailCommand({ Source: from, Destination, Message }))).MessageId;
      }
      const composer = nodemailer.createTransport({ streamTransport: true, buffer: true });
      const { message } = await composer.sendMail({ from, to, subject, text, attachments: [file] });
      return (await client.send(new sesV1.SendRawEmailCommand({ RawMessage: { Data: message }, Destinations: [to, bcc] }))).MessageId;
    },
    async sendBatch(people) {
      await client.send(new sesV1.CreateTemplateCommand({ Template: { TemplateName: "code", SubjectPart: "Sign in", TextPart: "Your code is {{code}}" } }));
      const Destinations = people.map(({ to, code }) => ({ Destination: { ToAddresses: [to] }, ReplacementTemplateData: JSON.stringify({ code }) }));
      const { Status } = await client.send(new sesV1.SendBulkTemplatedEmailCommand({ Source: from, Template: "code", DefaultTemplateData: "{}", Destinations }));
      return Status.map(({ MessageId }) => MessageId);
    },
  };
}

function amazonV2(url, key) {
  const client = new sesV2.SESv2Client(awsOptions(url, key));
  return {
    async send({ to, bcc, subject, text, file }) {
      const command = new sesV2.SendEmailCommand({
        FromEmailAddress: from,
        Destination: { ToAddresses: [to], BccAddresses: bcc && [bcc] },
        Content: {
          Simple: { Subject: { Data: subject }, Body: { Text: { Data: text } }, Attachments: file && [{ FileName: file.filename, RawContent: file.content }] },
        },
      });
      return (await client.send(command)).MessageId;
    },
    async sendBatch(people) {
      const command = new sesV2.SendBulkEmailCommand({
        FromEmailAddress: from,
        DefaultContent: { Template: { TemplateContent: { Subject: "Sign in", Text: "Your code is {{code}}" }, TemplateData: "{}" } },
        BulkEmailEntries: people.map(({ to, code }) => ({
          Destination: { ToAddresses: [to] },
          ReplacementEmailContent: { ReplacementTemplate: { ReplacementTemplateData: JSON.stringify({ code }) } },
        })),
      });
      return (await client.send(command)).BulkEmailEntryResults.map(({ MessageId }) => MessageId);
    },
  };
}

function sendgridSdk(url, key) {
  const client = new sendgrid.MailService();
  client.setApiKey(key);
  client.client.setDefaultRequest("baseUrl", url);
  const send = async (mail) => (await client.send({ from, ...mail }))[0].headers["x-message-id"];
  return {
    send: ({ file, ...mail }) => send({ ...mail, ...(file && { attachments: [{ filename: file.filename, content: file.content.toString("base64") }] }) }),
    async sendBatch(people) {
      const personalizations = people.map(({ to, code }) => ({ to, substitutions: { code } }));
      const id = await send({ subject: "Sign in", text: "Your code is {{code}}", personalizations, substitutionWrappers: ["{{", "}}"] });
      return people.map(() => id);
    },
  };
}

function postmark(url, key) {
  const client = new ServerClient(key, { requestHost: new URL(url).host, useHttps: false });
  return {
    async send({ to, bcc, subject, text, file }) {
      const Attachments = file && [{ Name: file.filename, Content: file.content.toString("base64"), ContentType: "text/csv", ContentID: null }];
      return (await client.sendEmail({ From: from, To: to, Bcc: bcc, Subject: subject, TextBody: text, Attachments })).MessageID;
    },
    async sendBatch(people) {
      const mails = people.map(({ to, code }) => ({ From: from, To: to, Subject: "Sign in", TextBody: `Your code is ${code}` }));
      return (await client.sendEmailBatch(mails)).map(({ MessageID }) => MessageID);
    },
  };
}

function mailgun(url, key) {
  const client = new Mailgun(FormData).client({ username: "api", key, url });
  const send = async (mail) => (await client.messages.create("example.com", { from, ...mail })).id;
  return {
    send: ({ file, ...mail }) => send({ ...mail, attachment: file && { filename: file.filename, data: file.content } }),
    async sendBatch(people) {
      const variables = JSON.stringify(Object.fromEntries(people.map(({ to, code }) => [to, { code }])));
      const id = await send({ to: people.map(({ to }) => to), subject: "Sign in", text: "Your code is %recipient.code%", "recipient-variables": variables });
      return people.map(() => id);
    },
  };
}

function resend(url, key) {
  const client = new Resend(key, { baseUrl: url });
  function dataOf({ data, error }) {
    if (error) throw Object.assign(new Error(), error);
    return data;
  }
  return {
    send: async ({ file, ...mail }) => dataOf(await client.emails.send({ from, ...mail, attachments: file && [file] })).id,
    async sendBatch(people) {
      const mails = people.map(({ to, code }) => ({ from, to, subject: "Sign in", text: `Your code is ${code}` }));
      return dataOf(await client.batch.send(mails)).data.map(({ id }) => id);
    },
  };
}

/** `invalid` and `throttled` are what the SDK's errors hold for a bad address and for a 4xx fault. */
export const sdks = [
  { name: "SES v1", protocol: "ses", connect: amazonV1, invalid: { name: "InvalidParameterValue" }, throttled: { name: "Throttling" } },
  { name: "SES v2", protocol: "ses", connect: amazonV2, invalid: { name: "BadRequestException" }, throttled: { name: "TooManyRequestsException" } },
  { name: "SendGrid", protocol: "sendgrid", connect: sendgridSdk, invalid: { code: 400 }, throttled: { code: 429 } },
  { name: "Postmark", protocol: "postmark", connect: postmark, invalid: { name: "InvalidEmailRequestError" }, throttled: { name: "RateLimitExceededError" } },
  { name: "Mailgun", protocol: "mailgun", connect: mailgun, invalid: { status: 400, details: /not a valid address/ }, throttled: { status: 429 } },
  { name: "Resend", protocol: "resend", connect: resend, invalid: { name: "validation_error" }, throttled: { name: "rate_limit_exceeded" } },
];
