// Writes handoffs a second to RESULT_FILE. Each has its step and its attached receipt, and no browser runs.
const { writeFileSync } = require("node:fs");
const { expect, test } = require("../../clients/js/dist/playwright.js");
const { send } = require("./send.cjs");

test.use({ catcherRun: "" });

test("handoffs", async ({ newInbox }) => {
  const count = Number(process.env.HANDOFFS);
  const sent = Array.from({ length: count }, (_, number) => String(481_516 + number));
  const received = [];
  const started = performance.now();
  for (const code of sent) {
    const inbox = await newInbox();
    await send(inbox.address, code);
    received.push(await inbox.code());
  }
  const rate = (count * 1000) / (performance.now() - started);
  expect(received).toEqual(sent);
  writeFileSync(process.env.RESULT_FILE, String(rate));
});
