// Three real SMTP clients, each sending one plain mail: (catcher, to, text).
import { run } from "./catcher.mjs";

const smtplib = `
import smtplib, sys
from email.message import EmailMessage
mail = EmailMessage()
mail["From"], mail["To"], mail["Subject"] = "app@example.com", sys.argv[2], "Confirm your address"
mail.set_content(sys.argv[3])
with smtplib.SMTP("127.0.0.1", int(sys.argv[1])) as smtp:
    smtp.send_message(mail)
`;

export const senders = {
  smtplib: (catcher, to, text) => run("python3", ["-c", smtplib, catcher.smtpPort, to, text]),

  nodemailer: (catcher, to, text) => catcher.send({ to, subject: "Confirm your address", text }),

  curl(catcher, to, text) {
    const server = ["--noproxy", "*", `smtp://127.0.0.1:${catcher.smtpPort}`];
    const envelope = ["--mail-from", "app@example.com", "--mail-rcpt", to];
    const sent = run("curl", ["-sS", ...server, ...envelope, "--crlf", "--upload-file", "-"]);
    sent.child.stdin.end(`From: app@example.com\nTo: ${to}\nSubject: Confirm your address\n\n${text}\n`);
    return sent;
  },
};

/** Sends a mail by `sender` to a new inbox, and gives that inbox with the code and link that the mail holds. */
export async function sendSignIn(catcher, sender) {
  const { body: inbox } = await catcher.api("POST", "/v1/inboxes", {});
  const code = String(100_000 + Math.floor(Math.random() * 900_000));
  const link = `https://app.example.com/confirm?token=${crypto.randomUUID()}`;
  await sender(catcher, inbox.address, `Your verification code is ${code}.\n\nOr confirm here: ${link}`);
  return { inbox: inbox.id, code, link };
}
