import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./browser.mjs";
import { startCatcher } from "./catcher.mjs";

const open = useBrowser();
const timeline = (page) => page.getByRole("list", { name: "Timeline" });

/** Plays one test of the run "ci": an inbox, a trigger, a welcome mail, and a claim of `subject`. */
async function play(catcher, name, subject) {
  const { body: inbox } = await catcher.api("POST", "/v1/inboxes", { run: "ci" });
  await catcher.api("POST", `/v1/inboxes/${inbox.id}/trigger`);
  const body = `To: ${inbox.address}\r\nSubject: Welcome\r\n\r\nHello\r\n`;
  await (await fetch(`${catcher.url}/v1/messages`, { method: "POST", body })).arrayBuffer();
  const { body: receipt } = await catcher.api("POST", "/v1/claims", { inbox: inbox.id, subject, waitMs: 0, test: name });
  return { inbox, receipt };
}

test("failed tests come first, and a receipt's runUrl opens on its claim however long the run", async (t) => {
  const catcher = await startCatcher(t);
  const played = [];
  for (let n = 1; n <= 100; n++) played.push(await play(catcher, `case ${n}`, n % 33 === 0 ? "Reset" : "Welcome"));

  const page = await open(t, `${catcher.url}/runs/ci`);
  const names = await timeline(page).getByRole("heading").allInnerTexts();
  assert.deepEqual(names.slice(0, 4), ["case 33", "case 66", "case 99", "case 1"]);

  for (const { inbox, receipt } of [played[98], played[99]]) {
    const opened = await open(t, receipt.runUrl);
    const claim = opened.locator(":target");
    assert.match(await claim.innerText(), new RegExp(`${receipt.verdict}[^]*of 0 ms[^]*${inbox.address}[^]*subject\\s+${receipt.filter.subject}`));
    await opened.waitForFunction((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return top >= 0 && bottom <= window.innerHeight;
    }, await claim.elementHandle());
  }
});

test("a run shows waiting claims, those whose caller gave up, and failed expectations", async (t) => {
  const catcher = await startCatcher(t);
  const { inbox } = await play(catcher, "signs up", "Welcome");
  const page = await open(t, `${catcher.url}/runs/ci`);

  const caller = new AbortController();
  const claim = JSON.stringify({ inbox: inbox.id, about: "password reset", waitMs: 600_000, test: "resets" });
  const waiting = fetch(`${catcher.url}/v1/claims`, { method: "POST", body: claim, signal: caller.signal });
  await timeline(page).getByRole("listitem").filter({ hasText: "password reset" }).getByText("waiting").waitFor();
  caller.abort();
  await assert.rejects(waiting);
  await timeline(page).getByText("caller gave up").waitFor();

  await catcher.api("POST", "/v1/expectations", { inbox: inbox.id, count: 0, waitMs: 0, test: "signs up" });
  await timeline(page).getByText('Expected 0 matching mail(s), and 1 came: "Welcome"').waitFor();
});
