import { setTimeout as delay } from "node:timers/promises";
import { escape } from "./pages.js";

/** Sends as a job queue would: after the request has been answered, `queueMs` later and up to `maxDelayMs` more. */
export function mailer({ transport, appUrl, queueMs, maxDelayMs }) {
  function send(to, subject, html, attachments = []) {
    delay(queueMs + Math.random() * maxDelayMs)
      .then(() => transport({ from: "Acme <hello@example.com>", to, subject, html: html + footer, attachments }))
      .catch((error) => console.error(`cannot send mail: ${error.message}`));
  }

  const link = (path, words) => `<p><a href="${appUrl}${path}">${words}</a></p>`;
  const footer = link("/help", "Help");

  return {
    welcome: (to) => send(to, "Welcome to Acme", `<p>We are glad to have you.</p>${link("/", "Get started")}`),
    verification: (to, token) => send(to, "Confirm your email address", link(`/verify?token=${token}`, "Confirm")),
    code: (to, code) => send(to, "Your sign-in code", `<p>Enter <b>${code}</b> to sign in.</p>`),
    reset: (to, token) => send(to, "Reset your password", link(`/reset?token=${token}`, "Choose a new password")),
    order: (to, code) =>
      send(to, "Your order", `<p>Your pickup code is <b>${code}</b>.</p>`, [{ filename: "invoice.txt", content: Buffer.from("Total: 12.00") }]),
    invitation: (to, from, token) =>
      send(to, "You are invited to Acme", `<p>${escape(from)} invites you to their team.</p>${link(`/join?token=${token}`, "Accept")}`),
  };
}
