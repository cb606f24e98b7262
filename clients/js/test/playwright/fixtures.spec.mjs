// Run by ../playwright.test.mjs, which reads the report. Those titled "fails" are meant to.
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "catcher-mail/playwright";

const url = process.env.CATCHER_URL;

const send = (to) =>
  fetch(`${url}/v1/messages`, {
    method: "POST",
    body: `To: ${to}\nSubject: 481516 is your code\n\nConfirm: ${url}/healthz?token=d41c7e0b\n`,
  });

test.describe(() => {
  test.describe.configure({ retries: 1 });

  test("fails once", async ({ inbox }, { retry, annotations }) => {
    annotations.push({ type: "address", description: inbox.address });
    await send(inbox.address);
    await inbox.code({ code: { length: retry ? 6 : 8 }, waitMs: 0 });
  });
});

test.describe(() => {
  test.describe.configure({ timeout: 8000 });
  test.beforeEach(() => delay(3000)); // uses up time before any of catcher's fixtures is there

  test("fails by waiting", ({ inbox }) => inbox.code());
  test("fails by its budget", ({ inbox }) => inbox.within({ totalMs: 60_000 }, () => {}));
});

for (const turn of [1, 2]) {
  test(`holds a fixed address past its ttlMs, ${turn}`, async ({ newInbox }) => {
    const inbox = await newInbox({ address: "admin@example.com", ttlMs: 1500 });
    await delay(2000);
    await send(inbox.address);
    expect((await inbox.claim({ waitMs: 0 })).alsoMatched).toEqual([]);
  });
}

test("fails while it holds an address", async ({ newInbox }) => {
  await newInbox({ address: "owner@example.com", ttlMs: 600_000 });
  throw new Error("on purpose");
});

test.describe(() => {
  const cookie = {
    name: "session",
    value: "owner",
    domain: "127.0.0.1",
    path: "/",
    expires: -1,
    httpOnly: false,
    secure: false,
    sameSite: "Lax",
  };
  test.use({ storageState: { cookies: [cookie], origins: [] } });

  test("opens links", async ({ page, inbox, openLink }) => {
    await send(inbox.address);
    const receipt = await inbox.claim({ link: {} });
    for (const [place, samePage, cookies] of [
      [undefined, true, 1],
      ["tab", false, 1],
      ["context", false, 0],
    ]) {
      const opened = await openLink(receipt, { in: place });
      expect([opened.url(), opened === page, (await opened.context().cookies()).length]).toEqual([
        receipt.verificationUrl,
        samePage,
        cookies,
      ]);
    }
    await expect(openLink(receipt, { in: "window" })).rejects.toThrow('"window"');
  });
});
