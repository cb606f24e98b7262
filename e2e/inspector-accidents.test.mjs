// The inspector acts only on the mail that is meant, and only once.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { button, connected, deliver, gone, heading, link, pasted, row, rowCount, storedSubjects, storeNotes, useBrowser } from "./browser.mjs";
import { startCatcher } from "./catcher.mjs";

const open = useBrowser();

/** The subjects that are left once every delete that the page has asked for is final. */
async function subjectsLeft(catcher, page) {
  await page.evaluate(() => fetch("/healthz")); // follows the page's own requests
  await catcher.stop();
  await catcher.start();
  return storedSubjects(catcher);
}

async function openNewestOfNotes(t, count) {
  const catcher = await startCatcher(t);
  await storeNotes(catcher, count);
  const page = await open(t, catcher.url);
  await link(page, `Note ${count}`).click();
  await heading(page, `Note ${count}`).waitFor();
  return { catcher, page };
}

async function click(page, clickCount) {
  await page.mouse.down({ clickCount });
  await page.mouse.up({ clickCount });
}

for (const [path, choice, question, left] of [
  ["/", "Delete all…", "Delete all 61 mails?", ["Note late"]],
  ["/?q=note", "Delete all matches…", "Delete 60 mails matching “note”?", ["Note late", "Other"]],
]) {
  test(`${choice} spares mail that came while it asked`, async (t) => {
    const catcher = await startCatcher(t);
    await storeNotes(catcher, 60);
    await deliver(catcher, { subject: "Other" });
    const page = await open(t, catcher.url + path);
    await page.getByLabel("More actions").click();
    await button(page, choice).click();
    const asked = await page.getByRole("alertdialog").getByRole("heading").innerText();
    await deliver(catcher, { subject: "Note late" });
    await page.getByText("62 mails").waitFor();
    await button(page.getByRole("alertdialog"), "Delete").click();
    await gone(row(page, "Note 60"));
    assert.deepEqual(await storedSubjects(catcher), left);
    assert.equal(asked, question);
    await page.getByText(`${62 - left.length} mails deleted`).waitFor();
  });
}

test("Select all and Mark all as read leave out mail that is only counted as new", async (t) => {
  const catcher = await startCatcher(t);
  await storeNotes(catcher, 30);
  const page = await open(t, catcher.url);
  await row(page, "Note 10").hover();
  await deliver(catcher, { subject: "Unseen" });
  await button(page, "1 new").waitFor();
  await page.getByLabel("Select all on this page").check();
  assert.equal(await page.getByText(/\d+ selected/).innerText(), "30 selected");
  await page.getByLabel("Select all on this page").uncheck();
  await page.getByLabel("More actions").click();
  await button(page, "Mark all as read").click();
  await page.getByText("30 mails marked as read").waitFor();
  const { body } = await catcher.api("GET", "/v1/messages?q=is:unread");
  assert.deepEqual(body.messages.map((mail) => mail.subject), ["Unseen"]);
});

test("a double click on Delete deletes one mail", async (t) => {
  const { catcher, page } = await openNewestOfNotes(t, 3);
  await button(page.getByRole("main"), "Delete").hover();
  await click(page, 1);
  await heading(page, "Note 2").waitFor();
  await rowCount(page, 2);
  await click(page, 2);
  assert.deepEqual(await subjectsLeft(catcher, page), ["Note 2", "Note 1"]);
});

test("a held Delete key deletes one mail", async (t) => {
  const { catcher, page } = await openNewestOfNotes(t, 3);
  await page.keyboard.down("Delete");
  await heading(page, "Note 2").waitFor();
  await rowCount(page, 2);
  await page.keyboard.down("Delete"); // without an up between, this is a repeat
  assert.deepEqual(await subjectsLeft(catcher, page), ["Note 2", "Note 1"]);
});

test("a double click on Open link, or a held o, opens it once", async (t) => {
  const catcher = await startCatcher(t);
  const mail = await deliver(catcher, { subject: "Confirm your email", text: `Confirm: ${catcher.url}/setup?token=8f688248dd3f2685` });
  const page = await open(t, `${catcher.url}/messages/${mail.id}`);
  await page.evaluate(() => {
    window.followed = 0;
    addEventListener("click", (event) => {
      window.followed += event.defaultPrevented ? 0 : 1;
      event.preventDefault();
    });
  });
  await link(page.getByRole("main"), "Open link").dblclick();
  assert.equal(await page.evaluate(() => window.followed), 1);
  for (let i = 0; i < 3; i++) await page.keyboard.down("o");
  assert.equal(await page.evaluate(() => window.followed), 2);
});

test("Undo brings a mail back with its ID, tags and claim", async (t) => {
  const catcher = await startCatcher(t);
  const { body: inbox } = await catcher.api("POST", "/v1/inboxes", {});
  const { id } = await deliver(catcher, { to: inbox.address, subject: "Precious", headers: { "X-Tags": "keep" } });
  await catcher.api("POST", "/v1/claims", { inbox: inbox.id, test: "signs up" });
  const page = await open(t, `${catcher.url}/messages/${id}`);
  await gone(page.locator(".row.unread"));
  const before = await catcher.api("GET", `/v1/messages/${id}`);
  for (const undo of [() => button(page, "Undo").click(), () => page.keyboard.press("z")]) {
    await page.keyboard.press("#");
    await gone(row(page, "Precious"));
    await undo();
    await link(page, "Claimed by signs up").waitFor();
    await row(page, "Precious").waitFor();
  }
  assert.deepEqual(await subjectsLeft(catcher, page), ["Precious"]);
  assert.deepEqual(await catcher.api("GET", `/v1/messages/${id}`), before);
});

test("a delete that can still be undone outlasts a reload and the tab", { timeout: 60_000 }, async (t) => {
  const { catcher, page } = await openNewestOfNotes(t, 2);
  await page.keyboard.press("#");
  await button(page, "Undo").waitFor();
  await page.reload();
  assert.equal(await row(page, "Note 2").count(), 0);
  await page.close();
  while ((await storedSubjects(catcher)).includes("Note 2")) await delay(100, null, { signal: t.signal });
  assert.deepEqual(await storedSubjects(catcher), ["Note 1"]);
});

const withCode = (subject, code) => ({ subject, text: `Your code is ${code}` });

async function copiedByKey(page) {
  await page.keyboard.press("c");
  const said = await page.getByText(/^Code.* copied$/).innerText();
  const code = await pasted(page);
  return { code, said };
}

test("c copies the newest code, not that of a row which had the focus, and shows it", async (t) => {
  const catcher = await startCatcher(t);
  await deliver(catcher, withCode("Older", "481516"));
  const page = await open(t, catcher.url);
  await page.keyboard.press("j");
  await heading(page, "Older").waitFor();
  await page.keyboard.press("Escape");
  await heading(page, "Choose a mail to read").waitFor();
  await deliver(catcher, withCode("Newer", "234290"));
  await row(page, "Newer").waitFor();
  assert.deepEqual(await copiedByKey(page), { code: "234290", said: "Code 234290 copied" });
});

test("c copies the code of a mail that is only counted as new", async (t) => {
  const catcher = await startCatcher(t);
  await deliver(catcher, withCode("Older", "481516"));
  const page = await open(t, catcher.url);
  await row(page, "Older").hover();
  await deliver(catcher, withCode("Newer", "234290"));
  await button(page, "1 new").waitFor();
  assert.equal((await copiedByKey(page)).code, "234290");
});

test("c passes over a deleted row", async (t) => {
  const catcher = await startCatcher(t);
  await deliver(catcher, withCode("Older", "481516"));
  const newer = await deliver(catcher, withCode("Newer", "234290"));
  const page = await open(t, catcher.url);
  await connected(page);
  await row(page, "Older").hover();
  await catcher.api("DELETE", `/v1/messages/${newer.id}`);
  await page.locator(".row.gone").waitFor();
  assert.equal((await copiedByKey(page)).code, "481516");
});

test("c right after j copies the code of the mail that j opens", async (t) => {
  const catcher = await startCatcher(t);
  await deliver(catcher, withCode("Older", "481516"));
  const newer = await deliver(catcher, withCode("Newer", "234290"));
  const page = await open(t, `${catcher.url}/messages/${newer.id}`);
  await catcher.frozen(() => page.keyboard.type("jc"));
  await page.getByText(/^Code.* copied$/).waitFor();
  assert.equal(await pasted(page), "481516");
});

test("Only mail to an address without a dot means that whole address", async (t) => {
  const catcher = await startCatcher(t);
  await deliver(catcher, { to: "admin@localhost", subject: "Meant" });
  await deliver(catcher, { to: "superadmin@localhost", subject: "Not meant" });
  const page = await open(t, catcher.url);
  await link(page, "Only mail to admin@localhost").click();
  await page.waitForURL(/q=to/);
  await page.getByLabel("More actions").click();
  await button(page, "Delete all matches…").click();
  await button(page.getByRole("alertdialog"), "Delete").click();
  await page.getByText("No mail matches").waitFor();
  assert.deepEqual(await storedSubjects(catcher), ["Not meant"]);
});
