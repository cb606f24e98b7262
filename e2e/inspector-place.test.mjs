// The page keeps the reader's place and stays current, while mail streams in and through outages.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { boxOf, button, connected, deliver, gone, heading, link, row, rowCount, rows, storeNotes, useBrowser } from "./browser.mjs";
import { startCatcher } from "./catcher.mjs";

const open = useBrowser();

const store = (catcher, subject) => fetch(`${catcher.url}/v1/messages`, { method: "POST", body: `Subject: ${subject}\r\n\r\n` });

/** Stores more than a page of mail named "Later 1" and so on, and waits until the page has heard of all of it. */
async function pushOffTheList(catcher, page, storedBefore) {
  for (let i = 1; i <= 120; i++) await store(catcher, `Later ${i}`);
  await page.getByText(`${storedBefore + 120} mails`).waitFor();
}

/** Runs `work` while about 20 mails come each second. */
async function whileMailStreams(catcher, work) {
  let isDone = false;
  const stream = async () => {
    while (!isDone) await Promise.all([store(catcher, "Streamed"), delay(50)]);
  };
  await Promise.all([stream(), work().finally(() => (isDone = true))]);
}

test("marking and deleting leave a scrolled list where it is, while mail streams in", async (t) => {
  const catcher = await startCatcher(t);
  await storeNotes(catcher, 40);
  const page = await open(t, catcher.url);
  await link(page, "Note 20").click();
  await heading(page, "Note 20").waitFor();
  const before = await boxOf(row(page, "Note 20"));
  await pushOffTheList(catcher, page, 40);
  await whileMailStreams(catcher, async () => {
    await button(page, "Mark as unread").click();
    await row(page, "Note 20").getByText("Unread").waitFor();
    assert.deepEqual(await boxOf(row(page, "Note 20")), before);
    await button(page.getByRole("main"), "Delete").click();
    await heading(page, "Note 19").waitFor();
    await gone(row(page, "Note 20"));
    assert.deepEqual(await boxOf(row(page, "Note 19")), before);
  });
});

test("held rows follow their mail, however much has come since", async (t) => {
  const catcher = await startCatcher(t);
  const deleted = await deliver(catcher, { subject: "Deleted elsewhere" });
  await deliver(catcher, { subject: "Wanted by a test" });
  const page = await open(t, catcher.url);
  await row(page, "Wanted").hover();
  await pushOffTheList(catcher, page, 2);
  await catcher.api("POST", "/v1/claims", { to: "reader@example.com", after: deleted.cursor });
  await row(page, "Wanted").getByText("Claimed").waitFor();
  await catcher.api("DELETE", `/v1/messages/${deleted.id}`);
  await page.locator(".row.gone", { hasText: "Deleted elsewhere" }).waitFor();
  await button(page, "120 new").click();
  await row(page, "Later 120").waitFor();
});

for (const [key, next] of [["j", "Note 1"], ["k", "Note 3"]]) {
  test(`${key} opens the neighbour of a mail that has left the list`, async (t) => {
    const catcher = await startCatcher(t);
    await storeNotes(catcher, 3);
    const page = await open(t, catcher.url);
    await link(page, "Note 2").click();
    await heading(page, "Note 2").hover();
    await pushOffTheList(catcher, page, 3);
    await gone(row(page, "Note 2"));
    await whileMailStreams(catcher, async () => {
      await page.keyboard.press(key);
      await heading(page, next).waitFor();
      await link(page, next).and(page.locator("[aria-current]")).waitFor();
    });
  });
}

test("k goes on from the top of a held list to the mail that came next", async (t) => {
  const catcher = await startCatcher(t);
  await storeNotes(catcher, 1);
  const page = await open(t, catcher.url);
  await link(page, "Note 1").click();
  await heading(page, "Note 1").waitFor();
  await store(catcher, "Next");
  await store(catcher, "Last");
  await button(page, "2 new").waitFor();
  await page.keyboard.press("k");
  await heading(page, "Next").waitFor();
  await row(page, "Next").waitFor();
});

test("a scrolled list shows the new mail after a restart with an empty database", async (t) => {
  const catcher = await startCatcher(t, { args: ["--db=:memory:"] });
  await storeNotes(catcher, 40);
  const page = await open(t, catcher.url);
  await connected(page);
  await row(page, "Note 10").hover();
  await catcher.stop();
  await catcher.start();
  await deliver(catcher, { subject: "After the restart" });
  await row(page, "After the restart").waitFor();
  await rowCount(page, 1);
});

test("a search and Back during an outage show no other view's rows, and load afterwards", async (t) => {
  const catcher = await startCatcher(t);
  await deliver(catcher, { subject: "Invoice" });
  await deliver(catcher, { subject: "Welcome" });
  const page = await open(t, catcher.url);
  const box = page.getByRole("searchbox");
  const duringOutage = async (navigate, search) => {
    await connected(page);
    await catcher.stop();
    await page.getByText("Reconnecting").waitFor();
    await navigate();
    await rows(page).first().waitFor({ state: "hidden" });
    assert.equal(await box.inputValue(), search);
    assert.equal(new URL(page.url()).searchParams.get("q") ?? "", search);
    await catcher.start();
  };
  await duringOutage(() => box.fill("invoice"), "invoice");
  await rowCount(page, 1);
  await duringOutage(() => page.goBack(), "");
  await rowCount(page, 2);
});

test("a frozen server does not read Live", async (t) => {
  const catcher = await startCatcher(t);
  const page = await open(t, catcher.url);
  await connected(page);
  await catcher.frozen(() => page.getByText("Reconnecting").waitFor());
  await deliver(catcher, { subject: "Thawed" });
  await row(page, "Thawed").waitFor();
  await connected(page);
});

test("a run's page updates while the pointer rests on a link", async (t) => {
  const catcher = await startCatcher(t);
  await deliver(catcher, { to: "reader+run-nightly@example.com", subject: "First" });
  const page = await open(t, `${catcher.url}/runs/nightly`);
  await link(page, "Its mail").hover();
  await deliver(catcher, { to: "reader+run-nightly@example.com", subject: "Second" });
  await link(page, "Second").waitFor();
});

test("a run's page says so when the run is deleted elsewhere", async (t) => {
  const catcher = await startCatcher(t);
  await deliver(catcher, { to: "reader+run-nightly@example.com", subject: "First" });
  const page = await open(t, `${catcher.url}/runs/nightly`);
  await catcher.api("DELETE", "/v1/runs/nightly");
  await page.getByText("There is no run").waitFor();
});
