import assert from "node:assert/strict";
import { test } from "node:test";
import nodemailer from "nodemailer";
import { startCatcher } from "./catcher.mjs";
import { senders } from "./senders.mjs";

for (const [name, send] of Object.entries(senders)) {
  test(`${name} meets each fault in turn, then gets through once`, async (t) => {
    const catcher = await startCatcher(t);
    const { body: inbox } = await catcher.api("POST", "/v1/inboxes", {});
    const faults = [];
    for (const action of [{ reply: 451 }, { drop: true }, { reply: 421 }, { reply: 550 }, { delayMs: 50 }]) {
      faults.push((await catcher.api("POST", "/v1/faults", { inbox: inbox.id, times: 1, ...action })).body);
    }

    for (const fault of faults.slice(0, -1)) {
      await assert.rejects(send(catcher, inbox.address, "Hello"));
      await send(catcher, "reader@example.com", "Another test's mail");
      const { body: receipt } = await catcher.api("POST", "/v1/claims", { inbox: inbox.id, waitMs: 0 });
      assert.deepEqual([receipt.verdict, receipt.retryable], ["smtp_rejected", fault.reply !== 550]);
      assert.match(receipt.explanation, new RegExp(fault.id));
    }
    await send(catcher, inbox.address, "Hello");
    const { body } = await catcher.api("POST", "/v1/expectations", { inbox: inbox.id, count: 1, settleMs: 0 });
    assert.equal(body.verdict, "met");
  });
}

test("an app that times out on a stalled run and sends again leaves one mail", async (t) => {
  const catcher = await startCatcher(t);
  await catcher.api("POST", "/v1/faults", { run: "slow", delayMs: 600_000, times: 1 });
  const mail = { from: "app@example.com", to: ["buyer@example.com", "reader@example.com"], headers: { "X-Run-Id": "slow" }, text: "Hello" };
  const impatient = nodemailer.createTransport({ host: "127.0.0.1", port: catcher.smtpPort, socketTimeout: 1000 });

  await assert.rejects(impatient.sendMail(mail), { code: "ETIMEDOUT" });
  const { body: receipt } = await catcher.api("POST", "/v1/claims", { run: "slow", waitMs: 500 });
  assert.match(receipt.explanation, /hung up while a fault rule/);

  await catcher.send(mail);
  const { body } = await catcher.api("POST", "/v1/expectations", { run: "slow", count: 1, settleMs: 0 });
  assert.equal(body.verdict, "met");
});
