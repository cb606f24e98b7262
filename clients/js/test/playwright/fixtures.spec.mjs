// Run by ../playwright.test.mjs, which reads the report. Those titled "fails" are meant to.
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "catcher-mail/playwright";

const url = process.env.CATCHER_URL;

const send = (to) =>
  fetch(`${url}/v1/messages`, {
    method: "POST",
    body: `To: ${to}\nSubject: 481516 is your code\n\nConfirm: ${url}/healthz?token=d41c7e0b\n`,
  });

async function lease(fields) {
  const response = await fetch(`${url}/v1/inboxes`, { method: "POST", body: JSON.stringify(fields) });
  return response.json();
}

const release = ({ id }) => fetch(`${url}/v1/inboxes/${id}`, { method: "DELETE" });

test.describe(() => {
  test.describe.configure({ retries: 1 });

  test("fails once", async ({ inbox }, testInfo) => {
    await testInfo.attach("address", { body: inbox.address });
    await send(inbox.address);
    await inbox.code({ code: { length: testInfo.retry ? 6 : 8 }, waitMs: 0 });
  });
});

test.describe(() => {
  test.describe.configure({ timeout: 8000 });
  test.beforeEach(() => delay(3000)); // uses up time before any of catcher's fixtures is there

  test("fails by waiting", async ({ inbox }) => {
    await inbox.code();
  });
  test("fails in the queue", async ({ newInbox }) => {
    await lease({ address: "held@example.com" });
    await newInbox({ address: "held@example.com" });
  });
  test("fails in the quiet time", async ({ newInbox }) => {
    await release(await lease({ address: "quiet@example.com", quietMs: 60_000 }));
    await newInbox({ address: "quiet@example.com" });
  });
  test("gets back the time that it queued", async ({ newInbox }) => {
    await lease({ address: "slow@example.com", ttlMs: 1500, quietMs: 0 });
    await newInbox({ address: "slow@example.com" });
    expect(test.info().timeout).toBeGreaterThan(8000 + 500);
  });
  test("fails by its budget", async ({ inbox }) => {
    await inbox.within({ totalMs: 60_000 }, () => {});
  });
});

test("fails without an await", ({ inbox }) => {
  inbox.code();
});

test("fails without an await, in the queue", async ({ newInbox }) => {
  await lease({ address: "taken@example.com" });
  newInbox({ address: "taken@example.com" });
});

for (const turn of [1, 2]) {
  test(`holds a fixed address past its ttlMs, ${turn}`, async ({ newInbox }) => {
    const inbox = await newInbox({ address: "admin@example.com", ttlMs: 1500 });
    await delay(2000);
    await send(inbox.address);
    expect((await inbox.claim({ waitMs: 0 })).alsoMatched).toEqual([]);
  });
}

test.describe(() => {
  test.use({ catcherAttachMail: true });

  test("fails while it holds an address", async ({ newInbox }) => {
    await send("owner@example.com");
    const inbox = await newInbox({ address: "owner@example.com", ttlMs: 600_000, quietMs: 0 });
    await send(inbox.address);
    await inbox.trigger();
    throw new Error("on purpose");
  });

  test("passes with mail", async ({ inbox }) => {
    await send(inbox.address);
    await inbox.code({ subject: "your code" });
    await inbox.expectCount(1, { settleMs: 0 });
  });
});

test.describe(() => {
  test.describe.configure({ mode: "serial" });
  let shared;
  test.beforeAll(({ inbox }) => {
    shared = inbox;
  });

  for (const turn of [1, 2]) {
    test(`uses an inbox from beforeAll, ${turn}`, async () => {
      await send(shared.address);
      expect((await shared.claim()).test).toMatch(new RegExp(`beforeAll, ${turn}$`));
    });
  }
});

test.describe(() => {
  test.use({ baseURL: url });
  const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  const htmlMail = (to) => `To: ${to}
Subject: Confirm
Content-Type: multipart/related; boundary=b

--b
Content-Type: text/html; charset=utf-8

<h1>Grüße</h1><script>document.title = "ran"</script><img src="cid:logo%40acme">
<link rel="stylesheet" href="https://cdn.example.com/mail.css">
<a target="_blank" href="https://example.com/healthz?token=d41c7e0b#top">Confirm</a>
--b
Content-Type: image/png
Content-ID: <logo@acme>
Content-Transfer-Encoding: base64

${pixel}
--b--
`;

  test("opens a mail, and moves its link onto baseURL", async ({ context, inbox, openMail, openLink }) => {
    await context.route("https://cdn.example.com/*", (route) =>
      route.fulfill({ contentType: "text/css", body: "h1 { color: red }" }),
    );
    await fetch(`${url}/v1/messages`, { method: "POST", body: htmlMail(inbox.address) });
    const mail = await inbox.message();
    const moved = `${url}/healthz?token=d41c7e0b#top`;

    const page = await openMail(mail, { onBaseURL: true });
    await expect(page.getByRole("heading", { name: "Grüße" })).toHaveCSS("color", "rgb(0, 0, 0)");
    await expect(page.locator("img")).toHaveJSProperty("naturalWidth", 1);
    expect(await page.title()).toBe("");
    await page.getByRole("link").click();
    await expect(page).toHaveURL(moved);

    await openMail(mail, { remoteContent: true });
    await expect(page.getByRole("heading")).toHaveCSS("color", "rgb(255, 0, 0)");
    await expect(page.getByRole("link")).toHaveAttribute("href", mail.link);

    await expect(await openLink(mail, { onBaseURL: true })).toHaveURL(moved);
  });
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
