import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { Catcher, HandoffError, RefusalError } from "catcher-mail";
import { codeMail, failure, setUp } from "./support.mjs";

test("code and link each wait for the mail that holds one", async (t) => {
  const { server, catcher, inbox } = await setUp(t);
  const [code, link] = [inbox.code(), inbox.link()];
  await server.send({ to: inbox.address, subject: "Hello", text: "Nothing to do." });
  await server.send(codeMail(inbox.address, "481516"));
  await server.send({
    to: inbox.address,
    subject: "Confirm",
    text: "Confirm: https://app.example.com/confirm?token=d41c7e0b",
  });
  assert.deepEqual([await code, await link], ["481516", "https://app.example.com/confirm?token=d41c7e0b"]);
  assert.match((await catcher.message((await inbox.claim()).messageId)).text, /Nothing to do/);
});

test("trigger hides earlier mail, and list goes on from a cursor", async (t) => {
  const { server, inbox } = await setUp(t);
  await server.send(codeMail(inbox.address, "111213"));
  await inbox.trigger();
  assert.ok(inbox.triggeredAt);
  await server.send(codeMail(inbox.address, "481516"));
  const first = await inbox.list();
  const next = inbox.list({ after: first.cursor, waitMs: 30_000 });
  await server.send(codeMail(inbox.address, "232425"));
  assert.deepEqual(
    [first, await next].map((page) => page.messages.map((mail) => mail.code)),
    [["481516"], ["232425"]],
  );
});

test("a failure stands alone in a log, and shows no secret there", async (t) => {
  const { server, inbox } = await setUp(t, { run: "nightly" });
  await server.send(codeMail(inbox.address, "481516", { subject: "481516 is your code" }));
  const error = await failure(inbox.code({ code: { length: 8 }, waitMs: 0 }), HandoffError);
  const [seen] = error.receipt.observed;
  assert.deepEqual([error.verdict, seen.codesFound], ["extraction_failed", ["481516"]]);
  for (const part of ["no code of 8 characters", inbox.id, "is your code", `${server.url}/runs/nightly`]) {
    assert.ok(error.message.includes(part), part);
  }
  assert.match(error.message, new RegExp(`${seen.messageId}.*extraction_failed`));
  for (const printed of [inspect(error), JSON.stringify(error)]) {
    assert.doesNotMatch(printed, new RegExp(`481516|${inbox.address}`));
  }
});

test("expectCount passes, and fails on a double send", async (t) => {
  const { server, inbox } = await setUp(t, { run: "nightly" });
  await inbox.expectCount(0, { waitMs: 0 });
  await assert.rejects(inbox.expectCount(0), { error: "no_wait" });
  await server.send(codeMail(inbox.address, "481516"));
  await inbox.expectCount(1, { settleMs: 0 });
  await server.send(codeMail(inbox.address, "481516"));
  const error = await failure(inbox.expectCount(1), HandoffError);
  assert.match(error.message, new RegExp(`^too_many: .*${error.receipt.messageIds.join(", ")}.*/runs/nightly`, "s"));
});

test("a failure keeps the test's own filter and the mail's subject", async (t) => {
  const { server, inbox } = await setUp(t, { run: "nightly", test: "billing", attempt: 2 });
  await server.send(codeMail(inbox.address, "481516", { subject: "Your invoice 2027-0042" }));
  const { message } = await failure(inbox.claim({ subject: "invoice 2027-0043", waitMs: 0 }), HandoffError);
  assert.match(message, /"Your invoice 2027-0042" does not include "invoice 2027-0043"/);

  const tooMany = await failure(inbox.expectCount(0, { waitMs: 0 }), HandoffError);
  assert.match(tooMany.message, new RegExp(`Your invoice 2027-0042.*inbox: +${inbox.id}`, "s"));
  const [{ test, attempt }] = (await server.api("GET", "/v1/runs/nightly")).body.expectations;
  assert.deepEqual([test, attempt], ["billing", 2]);
});

test("CATCHER_RUN files inboxes and receipts, and narrows nothing", async (t) => {
  const { server, inbox: older } = await setUp(t);
  const { cursor: after } = older;
  await server.send(codeMail(older.address, "111213"));
  await server.send(codeMail("reader@example.com", "481516"));
  Object.assign(process.env, { CATCHER_URL: server.url, CATCHER_RUN: "nightly" });
  const catcher = new Catcher();
  delete process.env.CATCHER_URL;
  delete process.env.CATCHER_RUN;

  assert.equal((await catcher.inbox()).runId, "nightly");
  assert.equal((await catcher.list()).messages.length, 2);
  assert.equal((await (await catcher.findInbox(older.address)).list()).messages.length, 1);
  await catcher.expectCount(2, { after, waitMs: 0, settleMs: 0 });
  assert.equal((await catcher.claim({ to: "reader@example.com", after, waitMs: 0 })).code, "481516");
  assert.equal((await catcher.claim({ inbox: older.id, waitMs: 0 })).runId, "nightly");
  const other = await catcher.inbox({ run: "other" });
  assert.equal((await failure(other.claim({ waitMs: 0 }))).receipt.runId, "other");
});

test("a fixed address is held until it is released", async (t) => {
  const { catcher } = await setUp(t);
  const address = "admin@example.com";
  const first = await catcher.inbox({ address, quietMs: 0 });
  assert.equal((await failure(catcher.inbox({ address }), RefusalError)).error, "inbox_leased");
  const queued = catcher.inbox({ address, waitMs: 30_000 });
  await first.release();
  await first.release();
  assert.notEqual((await queued).id, first.id);
  await assert.rejects(first.claim(), { error: "lease_ended" });
});

test("a holder whose lease has ended cannot act under the next one, even by address", async (t) => {
  const { server, catcher } = await setUp(t);
  const address = "admin@example.com";
  const first = await catcher.inbox({ address, quietMs: 0 });
  await first.release();
  const next = await new Catcher(server.url).inbox({ address });
  await server.send(codeMail(address, "481516"));
  for (const call of [
    () => first.code({ inbox: address }),
    () => first.trigger(),
    () => first.fault({ reply: 550 }),
    () => catcher.claim({ inbox: " Admin@Example.com" }),
    () => catcher.expectCount(1, { inbox: address }),
    () => catcher.list({ inbox: address }),
    () => catcher.findInbox(address),
  ]) {
    await assert.rejects(call(), { error: "lease_ended" }, String(call));
  }
  await first.release();
  assert.equal(await next.code({ waitMs: 0 }), "481516");
});

test("a lease waits out a quiet time that is longer than an ordinary call may take", async (t) => {
  const { catcher } = await setUp(t);
  const address = "admin@example.com";
  const first = await catcher.inbox({ address, quietMs: 5500 });
  await first.release();
  assert.notEqual((await catcher.inbox({ address })).id, first.id);
});

test("a generated inbox can be on a chosen domain", async (t) => {
  const { catcher } = await setUp(t);
  assert.match((await catcher.inbox({ domain: "corp.example.org" })).address, /@corp\.example\.org$/);
});

test("JavaScript's own values work as options", async (t) => {
  const { server, inbox } = await setUp(t);
  for (const options of [
    { subjectRegex: /^YOUR sign-in/gi },
    { code: { pattern: /is (\d{6})/ } },
    { since: new Date(inbox.createdAt) },
    { since: Date.parse(inbox.createdAt) },
    { subject: undefined, from: null, waitMs: 1000.5 },
  ]) {
    await server.send(codeMail(inbox.address, "481516"));
    assert.equal(await inbox.code({ waitMs: 0, ...options }), "481516", inspect(options));
  }
});

test("a bad option is refused by name", async (t) => {
  const { catcher, inbox } = await setUp(t);
  for (const [name, call] of [
    ["subjekt", () => inbox.claim({ subjekt: "x" })],
    ["timeout", () => inbox.code({ timeout: 5 })],
    ["code.digits", () => inbox.code({ code: { digits: 6 } })],
    ["code", () => inbox.code({ code: /\d{6}/ })],
    ["link", () => inbox.link({ link: new URL("https://example.com") })],
    ["subject", () => inbox.claim({ subject: () => true })],
    ["waitMs", () => inbox.claim({ waitMs: NaN })],
    ["waitMs", () => inbox.claim({ waitMs: "5s" })],
    ["waitMs", () => inbox.claim({ waitMs: -1 })],
    ["waitMs", () => inbox.claim({ waitMs: 1e12 })],
    ["waitMs", () => inbox.list({ waitMs: NaN })],
    ["since", () => inbox.claim({ since: new Date("never") })],
    ["sender", () => inbox.list({ sender: "x" })],
    ["to", () => inbox.list({ to: ["a@example.com", "b@example.com"] })],
    ["settle", () => inbox.expectCount(1, { settle: 5 })],
    ["name", () => catcher.inbox({ name: "x" })],
    ["to", () => catcher.claim({ to: undefined, run: "nightly", waitMs: 0 })],
    ["inbox", () => catcher.list({ inbox: undefined })],
    ["to", () => catcher.claim({ to: "", run: "nightly", waitMs: 0 })],
    ["at", () => inbox.trigger({ at: 5 })],
    ["baseUrl", async () => new Catcher({ baseUrl: "http://127.0.0.1" })],
  ]) {
    const error = await failure(call());
    assert.ok(error instanceof RefusalError || error instanceof TypeError, error);
    assert.match(error.message, new RegExp(`"${name}"|${name} is`));
  }
});

test("a mistaken option gets the right form", async (t) => {
  const { catcher, inbox } = await setUp(t);
  for (const [form, call] of [
    ['"waitMs": 5000', () => inbox.code({ timeout: 1000 })],
    ["waitMs", () => inbox.list({ timeout: 1000 })],
    ["waitMs", () => inbox.expectCount(1, { timeout: 1000 })],
    ["waitMs", () => catcher.inbox({ address: "admin@example.com", timeout: 1000 })],
    ['"code": {"length": 6}', () => inbox.message({ length: 6 })],
    ["{ code: { length: 6 } }", () => inbox.code(6)],
    ["{ code: { length: 6 } }", () => inbox.code(/\d{4}/)],
    ['"link": {"host"', () => inbox.link({ host: "example.com" })],
    ['{ link: { text: "Confirm" } }', () => inbox.link("Confirm")],
    ['{ subject: "Welcome" }', () => inbox.message("Welcome")],
    ['{ address: "admin@example.com" }', () => catcher.inbox("owner@example.com")],
    ["{ inbox: inbox.id }", () => catcher.claim(inbox.address)],
    ["inbox.message(options)", () => catcher.message({ subject: "Welcome" })],
    ["expectCount(0, {", () => inbox.expectCount({ count: 0 })],
    ["{ totalMs: 30000 }", () => inbox.within(5000, () => {})],
    ["{ reply: 451", () => inbox.fault(451)],
  ]) {
    const { message } = await failure(call());
    assert.ok(message.includes(form), `${call}: ${message}`);
  }
});
