import assert from "node:assert/strict";
import { test } from "node:test";
import mailhog from "mailhog";
import { startCatcher } from "./catcher.mjs";

test("npm mailhog lists, searches, decodes and deletes", async (t) => {
  const catcher = await startCatcher(t);
  const api = mailhog({ host: "127.0.0.1", port: catcher.httpPort });
  await catcher.send({ to: "reader@example.com", bcc: "audit@example.com", subject: "Café", text: "Grüße aus dem Shop", html: "<b>Grüße aus dem Shop</b>" });
  await catcher.send({
    from: "billing@example.com",
    to: "buyer@example.com",
    subject: "Invoice",
    text: "Total due",
    attachments: [{ filename: "invoice.bin", content: "seven" }],
  });

  const { total, count, items } = await api.messages(1, 5);
  assert.deepEqual([total, count], [2, 1]);
  const [first] = items;
  assert.deepEqual([first.subject, first.to, first.text, first.html], ["Café", "reader@example.com", "Grüße aus dem Shop", "<b>Grüße aus dem Shop</b>"]);
  assert.deepEqual(first.To.map(({ Mailbox }) => Mailbox), ["reader", "audit"]);
  assert.ok(Math.abs(first.deliveryDate - Date.now()) < 60_000);

  assert.equal((await api.latestTo("AUDIT@")).ID, first.ID);
  assert.equal((await api.latestContaining("<B>Gr=C3")).ID, first.ID);
  assert.equal(await api.latestTo("nobody"), 0);
  const [file] = (await api.latestFrom("billing")).attachments;
  assert.deepEqual([file.name, api.decode(file.Body, file.encoding)], ["invoice.bin", "seven"]);

  assert.equal((await api.deleteMessage(first.ID)).statusCode, 200);
  assert.equal((await api.messages()).total, 1);
  assert.equal((await api.deleteAll()).statusCode, 200);
  assert.deepEqual(await api.messages(), { total: 0, count: 0, start: 0, items: [] });
});
