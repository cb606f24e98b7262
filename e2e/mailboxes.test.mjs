// Real IMAP and POP3 clients read caught mail.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { buffer, text } from "node:stream/consumers";
import { test } from "node:test";
import { promisify } from "node:util";
import Imap from "imap";
import { ImapFlow } from "imapflow";
import { freePorts, run, startCatcher } from "./catcher.mjs";

const host = "127.0.0.1";
const buyer = "buyer@example.com";

async function start(t) {
  const [imap, pop3] = await freePorts(2);
  const catcher = await startCatcher(t, { args: [`--imap=${host}:${imap}`, `--pop3=${host}:${pop3}`] });
  await catcher.send({ to: "reader@example.com", subject: "For another", text: "Not the buyer's." });
  return { catcher, imap, pop3 };
}

async function imapflow(port) {
  const client = new ImapFlow({ host, port, secure: false, auth: { user: buyer, pass: "any" }, logger: false });
  await client.connect();
  await client.mailboxOpen("INBOX");
  return client;
}

test("imapflow finds unseen mail, downloads its parts and removes it", async (t) => {
  const { catcher, imap } = await start(t);
  const client = await imapflow(imap);
  const invoice = { filename: "Rechnung für März.pdf", content: randomBytes(200_000) };
  const attached = { contentType: "message/rfc822", content: "Subject: Earlier\r\n\r\nThe first mail." };
  await catcher.send({ to: `Käufer <${buyer}>`, subject: "Grüße", text: "Schön", attachments: [invoice, attached] });

  const uids = await client.search({ seen: false, subject: "grüße" }, { uid: true });
  assert.equal(uids.length, 1);
  const mail = await client.fetchOne(uids[0], { envelope: true, bodyStructure: true, size: true, source: true }, { uid: true });
  assert.equal(mail.envelope.subject, "Grüße");
  assert.deepEqual(mail.envelope.to, [{ name: "Käufer", address: buyer }]);
  assert.equal(mail.size, mail.source.length);
  const [body, file, message] = mail.bodyStructure.childNodes;
  assert.equal(file.dispositionParameters.filename, invoice.filename);
  assert.equal(message.envelope.subject, "Earlier");
  const download = async (part) => buffer((await client.download(uids[0], part, { uid: true })).content);
  assert.equal(String(await download(body.part)).trim(), "Schön");
  assert.deepEqual(await download(file.part), invoice.content);
  assert.equal(String(await download(`${message.part}.1`)).trim(), "The first mail.");

  await client.messageFlagsAdd(uids, ["\\Seen"], { uid: true });
  assert.deepEqual(await client.search({ seen: false }), []);
  assert.ok(await client.messageDelete(uids, { uid: true }));
  assert.equal(client.mailbox.exists, 0);
  assert.equal((await catcher.api("GET", `/v1/messages?to=${buyer}`)).body.messages.length, 1);
  assert.deepEqual((await client.list()).map((box) => box.path), ["INBOX"]);
  await client.logout();
});

test("imapflow is woken from IDLE by new mail and by a delete", async (t) => {
  const { catcher, imap } = await start(t);
  const client = await imapflow(imap);
  const idling = client.idle();
  const [[arrived]] = await Promise.all([once(client, "exists"), catcher.send({ to: buyer, text: "Hello" })]);
  assert.equal(arrived.count, 1);
  const [{ id }] = (await catcher.api("GET", `/v1/messages?to=${buyer}`)).body.messages;
  const [[gone]] = await Promise.all([once(client, "expunge"), catcher.api("DELETE", `/v1/messages/${id}`)]);
  assert.equal(gone.seq, 1);
  await client.logout();
  await idling;
});

test("npm imap reads unseen mail", async (t) => {
  const { catcher, imap } = await start(t);
  await catcher.send({ to: buyer, subject: "Grüße", text: "Your code is 481516" });
  const client = new Imap({ host, port: imap, user: buyer, password: "any" });
  client.connect();
  await once(client, "ready");
  await promisify(client.openBox).call(client, "INBOX", false);
  const unseen = () => promisify(client.search).call(client, ["UNSEEN", ["SINCE", new Date(2021, 0, 1)]]);
  const fetching = client.fetch(await unseen(), { bodies: ["HEADER.FIELDS (SUBJECT)", "TEXT"], struct: true, markSeen: true });
  const bodies = [];
  fetching.on("message", (message) => message.on("body", (stream) => bodies.push(text(stream))));
  await once(fetching, "end");
  const [header, body] = await Promise.all(bodies);
  assert.deepEqual(Imap.parseHeader(header), { subject: ["Grüße"] });
  assert.match(body, /481516/);
  assert.deepEqual(await unseen(), []);
  client.end();
  await once(client, "close");
});

const python = `
import email, imaplib, json, poplib, sys
subject = lambda raw: email.message_from_bytes(raw)["Subject"]
seen = {}
with imaplib.IMAP4("${host}", int(sys.argv[1])) as imap:
    imap.login("${buyer}", "any")
    imap.select("inbox")
    first = imap.search(None, '(UNSEEN FROM "app@")')[1][0].split()[0]
    seen["fetched"] = subject(imap.fetch(first, "(RFC822)")[1][0][1])
    seen["unseen"] = imap.search(None, "UNSEEN")[1][0].decode()
    imap.store(first, "+FLAGS", "(\\\\Deleted)")
    imap.close()

    pop = poplib.POP3("${host}", int(sys.argv[2]))
    pop.user("${buyer}")
    pop.pass_("any")
    _, lines, octets = pop.retr(1)
    seen["retrieved"] = subject(b"\\n".join(lines))
    seen["sizeAgrees"] = pop.list(1).split()[2] == b"%d" % octets
    pop.dele(1)
    pop.quit()

    imap.select()
    seen["left"] = [subject(reply[1]) for reply in imap.fetch("1:*", "(BODY.PEEK[HEADER])")[1] if isinstance(reply, tuple)]
print(json.dumps(seen))
`;

test("imaplib and poplib share a mailbox", async (t) => {
  const { catcher, imap, pop3 } = await start(t);
  for (const subject of ["One", "Two", "Three"]) await catcher.send({ to: buyer, subject, text: ".A line with a dot" });
  const { stdout } = await run("python3", ["-c", python, imap, pop3]);
  assert.deepEqual(JSON.parse(stdout), { fetched: "One", unseen: "2 3", retrieved: "Two", sizeAgrees: true, left: ["Three"] });
});
