// The list: live updates, search, paging and selection.
import assert from "node:assert/strict";
import { test } from "node:test";
import { boxOf, button, connected, deliver, gone, heading, link, row, rowCount, rows, storeNotes, titled, useBrowser } from "./browser.mjs";
import { startCatcher } from "./catcher.mjs";

const open = useBrowser();

test("the empty page names the real port, and sends a sample", async (t) => {
  const catcher = await startCatcher(t);
  const page = await open(t, catcher.url);
  await page.getByText(`127.0.0.1:${catcher.smtpPort}`, { exact: true }).waitFor();
  await page.getByRole("tab", { name: "Django" }).click();
  await page.getByText(`EMAIL_PORT = ${catcher.smtpPort}`).waitFor();
  await button(page.getByRole("main"), "Send a sample").click();
  await heading(page, "Your sign-in code").waitFor();
  await rowCount(page, 1);
});

test("mail shows as it comes, reading it lowers the unread count, and Back works", async (t) => {
  const catcher = await startCatcher(t);
  const page = await open(t, catcher.url);
  const mail = await deliver(catcher, { bcc: "audit@example.com", subject: "First", text: "Hello there" });
  assert.match(await row(page, "First").innerText(), /reader@example\.com\s+Bcc\s+audit@example\.com[^]*Hello there/);
  await titled(page, "(1) catcher");
  await link(page, "First").click();
  await titled(page, "First · catcher");
  assert.equal(page.url(), `${catcher.url}/messages/${mail.id}`);
  await page.getByRole("tab", { name: "Raw" }).click();
  await page.getByText("Subject: First").waitFor();
  await page.goBack();
  await page.getByRole("tab", { name: "Text", selected: true }).waitFor();
  await page.goBack();
  await heading(page, "Choose a mail to read").waitFor();
});

test("new mail does not move the row under the pointer", async (t) => {
  const catcher = await startCatcher(t);
  await storeNotes(catcher, 2);
  const page = await open(t, catcher.url);
  await row(page, "Note 1").hover();
  const before = await boxOf(row(page, "Note 1"));
  await deliver(catcher, { subject: "Later" });
  await button(page, "1 new").waitFor();
  assert.deepEqual(await boxOf(row(page, "Note 1")), before);
  await page.getByRole("main").hover();
  await button(page, "1 new").waitFor({ state: "hidden" });
  assert.equal((await boxOf(row(page, "Later"))).y, before.y - before.height);
});

test("a burst of 5,000 mails leaves the open mail in place and the list short", async (t) => {
  const catcher = await startCatcher(t);
  const mail = await deliver(catcher, { subject: "Being read", text: "Hello" });
  const page = await open(t, `${catcher.url}/messages/${mail.id}`);
  const burst = storeNotes(catcher, 5000, 16);
  await page.getByRole("tab", { name: "Headers" }).click();
  await page.getByRole("rowheader", { name: "Subject" }).waitFor();
  await burst;
  await titled(page, "(5000) Being read · catcher");
  await page.getByText("5,001 mails").waitFor();
  assert.equal(await rows(page).count(), 50);
});

test("a dropped connection is shown, and the page catches up", async (t) => {
  const catcher = await startCatcher(t);
  const page = await open(t, catcher.url);
  await connected(page);
  await catcher.stop();
  await page.getByText("Reconnecting").waitFor();
  await catcher.start();
  await deliver(catcher, { subject: "Meanwhile" });
  await row(page, "Meanwhile").waitFor();
  await connected(page);
});

test("search runs as it is typed, and one click narrows to an address", async (t) => {
  const catcher = await startCatcher(t);
  await deliver(catcher, { to: "buyer+a@example.com", subject: "Invoice" });
  await deliver(catcher, { subject: "Welcome" });
  const page = await open(t, catcher.url);
  const search = page.getByRole("searchbox");
  await search.pressSequentially("is:unr");
  await page.getByText("is:unr is unknown").waitFor();
  await search.pressSequentially("ead welc");
  await page.waitForURL(/welc$/);
  assert.match(await rows(page).innerText(), /Welcome/);
  await link(page, "All").click();
  await link(page, "Only mail to buyer+a@example.com").click();
  await gone(row(page, "Welcome"));
  assert.equal(await search.inputValue(), "to:buyer+a@example.com");
  await page.reload();
  assert.match(await rows(page).innerText(), /Invoice/);
});

test("pages turn both ways, and j goes on to the next one", async (t) => {
  const catcher = await startCatcher(t);
  await storeNotes(catcher, 55);
  const page = await open(t, catcher.url);
  await link(page, "Older").click();
  await rowCount(page, 5);
  await link(page, "Newer").click();
  await link(page, "Note 6").click();
  await heading(page, "Note 6").waitFor();
  await page.keyboard.press("j");
  await heading(page, "Note 5").waitFor();
  await page.keyboard.press("k");
  await heading(page, "Note 6").waitFor();
});

test("on a phone, the list is where it was after a mail is read", async (t) => {
  const catcher = await startCatcher(t);
  await storeNotes(catcher, 30);
  const page = await open(t, catcher.url, { viewport: { width: 375, height: 700 }, hasTouch: true });
  await row(page, "Note 5").scrollIntoViewIfNeeded();
  const before = await boxOf(row(page, "Note 5"));
  await row(page, "Note 5").tap();
  await heading(page, "Note 5").waitFor();
  await deliver(catcher, { subject: "Later" });
  await page.getByText("31 mails").waitFor({ state: "attached" });
  await link(page, "Back to the list").tap();
  await button(page, "1 new").waitFor();
  assert.deepEqual(await boxOf(row(page, "Note 5")), before);
});

test("selected mail is marked and deleted, many only after a question", async (t) => {
  const catcher = await startCatcher(t);
  await storeNotes(catcher, 4);
  const page = await open(t, catcher.url);
  await row(page, "Note 4").getByRole("checkbox").check();
  await button(page, "Mark selected as read").click();
  await titled(page, "(3) catcher");
  await link(page, "All").waitFor();
  await row(page, "Note 1").getByRole("checkbox").check();
  await row(page, "Note 3").getByRole("checkbox").click({ modifiers: ["Shift"] });
  const question = page.getByRole("alertdialog", { name: "Delete 3 mails?" });
  for (const answer of ["Cancel", "Delete"]) {
    assert.equal((await catcher.api("GET", "/v1/messages")).body.messages.length, 4);
    await button(page, "Delete selected").click();
    await button(question, answer).click();
  }
  await rowCount(page, 1);
  await page.getByLabel("More actions").click();
  await button(page, "Delete all…").click();
  await button(page.getByRole("alertdialog"), "Delete").click();
  await heading(page, "Waiting for your first mail").waitFor();
});

test("new mail raises a notification once that is asked for", async (t) => {
  const catcher = await startCatcher(t);
  const page = await open(t, catcher.url);
  await page.evaluate(() => {
    window.raised = [];
    window.Notification = class {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(title) {
        window.raised.push(title);
      }
    };
  });
  await deliver(catcher, { subject: "Before" });
  await titled(page, "(1) catcher");
  await page.getByLabel("Preferences").click();
  await page.getByLabel("Desktop notifications").check();
  await deliver(catcher, { subject: "After" });
  await titled(page, "(2) catcher");
  assert.deepEqual(await page.evaluate(() => window.raised), ["After"]);
});

test("a search says how many mails match, also at Mailpit's URL", async (t) => {
  const catcher = await startCatcher(t);
  await storeNotes(catcher, 1010, 8);
  await deliver(catcher, { subject: "Invoice" });
  const page = await open(t, `${catcher.url}/search?q=invoice`);
  await page.getByText("1 match in 1,011 mails").waitFor();
  await page.getByRole("searchbox").fill('"note 5"');
  await page.getByText("111 matches in 1,011 mails").waitFor();
  await page.getByRole("searchbox").fill("note");
  await page.getByText("1,000+ matches in 1,011 mails").waitFor();
});

test("an emptied second page of a search leads back to the matches", async (t) => {
  const catcher = await startCatcher(t);
  await storeNotes(catcher, 53);
  const page = await open(t, `${catcher.url}/?q=note`);
  await link(page, "Older").click();
  await rowCount(page, 3);
  await page.getByLabel("Select all on this page").check();
  await button(page, "Delete selected").click();
  await button(page.getByRole("alertdialog"), "Delete").click();
  await page.getByText("No older mail").waitFor();
  await link(page, "Show the newest").click();
  await rowCount(page, 50);
});

test("the Tags menu puts plus addresses last, and says what it leaves out", async (t) => {
  const catcher = await startCatcher(t);
  await deliver(catcher, { to: Array.from({ length: 60 }, (_, i) => `reader+a${i}@example.com`), subject: "Many" });
  await deliver(catcher, { subject: "Tagged", headers: { "X-Tags": "zebra" } });
  const page = await open(t, catcher.url);
  await page.getByLabel("Tags", { exact: true }).click();
  const menu = page.locator("#tag-menu");
  assert.match(await menu.getByRole("link").first().innerText(), /^zebra/);
  await menu.getByText("50 more tags").waitFor();
});

test("a row counts the tags that it does not show", async (t) => {
  const catcher = await startCatcher(t);
  await deliver(catcher, { subject: "Tagged", headers: { "X-Tags": "one, two, three, four" } });
  const page = await open(t, catcher.url);
  assert.equal(await link(row(page, "Tagged"), "+2").getAttribute("title"), "three, four");
});

test("the link of a tag with a quote finds its mail", async (t) => {
  const catcher = await startCatcher(t);
  await deliver(catcher, { subject: "Tagged", headers: { "X-Tags": '5" screen' } });
  await deliver(catcher, { subject: "Other" });
  const page = await open(t, catcher.url);
  await link(row(page, "Tagged"), '5" screen').click();
  await gone(row(page, "Other"));
  assert.equal(await row(page, "Tagged").count(), 1);
});

test("after midnight, a row shows its date", async (t) => {
  const catcher = await startCatcher(t);
  const mail = await deliver(catcher, { subject: "Late" });
  const page = await open(t, "about:blank", { timezoneId: "UTC", locale: "en-GB" });
  const received = new Date(mail.receivedAt);
  await page.clock.setFixedTime(received);
  await page.goto(catcher.url);
  await connected(page);
  assert.match(await row(page, "Late").locator("time").innerText(), /^[\d:]+$/);
  await page.clock.setFixedTime(received.getTime() + 24 * 3600_000);
  await row(page, "Late").locator("time", { hasText: /[A-Z][a-z]{2}/ }).waitFor();
});
