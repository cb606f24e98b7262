// The ways to send a mail. Each returns a function that takes `{ from, to, subject, html, attachments }`.
// The providers' SDKs read their keys and base URLs from the environment, so none of this knows about catcher.

async function smtp({ SMTP_HOST = "127.0.0.1", SMTP_PORT = 1025 }) {
  const { createTransport } = await import("nodemailer");
  const transport = createTransport({ host: SMTP_HOST, port: Number(SMTP_PORT) });
  return (mail) => transport.sendMail(mail);
}

async function resend() {
  const { Resend } = await import("resend");
  const client = new Resend();
  return async (mail) => {
    const { error } = await client.emails.send(mail);
    if (error) throw new Error(error.message);
  };
}

async function ses() {
  const { SESv2Client, SendEmailCommand } = await import("@aws-sdk/client-sesv2");
  const client = new SESv2Client();
  return ({ from, to, subject, html, attachments }) =>
    client.send(
      new SendEmailCommand({
        FromEmailAddress: from,
        Destination: { ToAddresses: [to] },
        Content: {
          Simple: {
            Subject: { Data: subject },
            Body: { Html: { Data: html } },
            Attachments: attachments.map(({ filename, content }) => ({ FileName: filename, RawContent: content })),
          },
        },
      }),
    );
}

/** Opens the transport that MAIL_TRANSPORT names. */
export function openTransport(env) {
  const open = { smtp, resend, ses }[env.MAIL_TRANSPORT || "smtp"];
  if (!open) throw new Error("MAIL_TRANSPORT must be smtp, resend or ses");
  return open(env);
}
