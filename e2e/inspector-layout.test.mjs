// Every view, with awkward mail in it, is accessible and fits a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { deliver, link, row, useBrowser, withLogo } from "./browser.mjs";
import { startCatcher } from "./catcher.mjs";

const open = useBrowser();

/** Yields the path of each view, storing what it needs first. */
async function* views(catcher) {
  yield "/";
  const long = "W".repeat(400);
  const to = `${"w".repeat(40)}+run-nightly@${"w".repeat(60)}.example.com`;
  await deliver(catcher, { subject: "رمز التحقق الخاص بك", text: "رمز التحقق الخاص بك هو 481516" });
  await deliver(catcher, { to, subject: long });
  const { id } = await deliver(catcher, {
    to,
    cc: "host@example.com",
    subject: long,
    from: { name: "確認".repeat(60), address: "app@example.com" },
    headers: { "X-Tags": `billing, ${long}` },
    list: { unsubscribe: `https://example.com/${long}` },
    html: `<p style="border-radius:4px">{{name}}, your code is 234290</p><a href="https://example.com/verify?token=${long}">Verify</a> ${long}`,
    icalEvent: `BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nDTSTART:20270105T140000Z\r\nSUMMARY:${long}\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n`,
    attachments: [...withLogo.attachments, { filename: `${long}.txt`, content: long }, { filename: "old.eml", content: `Subject: ${long}\r\n\r\nHello` }, { content: "%PDF-1.4\n" }],
  });
  await catcher.api("POST", "/v1/claims", { run: "nightly", pick: "newest", test: long });
  await catcher.api("POST", "/v1/claims", { run: "nightly", subject: "Reset", waitMs: 0 });
  await catcher.api("POST", "/v1/faults", { to, reply: 451 });
  await assert.rejects(catcher.send({ to }));
  yield* ["/", "/?q=is:unr", "/runs", "/runs/nightly", "/refused", "/missing"];
  yield `/messages/${id}?attached=3`;
  yield* ["html", "text", "links", "attachments", "headers", "raw", "mime", "delivery", "checks"].map((tab) => `/messages/${id}?tab=${tab}`);
}

async function seriousViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ iframes: false, resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id} at ${target}`));
}

function scrollingSideways(page) {
  return page.evaluate(() =>
    [...document.querySelectorAll("*")]
      .filter((element) => element === document.documentElement || getComputedStyle(element).overflowX === "auto")
      .filter((element) => !element.matches(".settings pre")) // a long name must stay on one line
      .filter((element) => element.scrollWidth > element.clientWidth)
      .map((element) => `${element.tagName}#${element.id}`),
  );
}

for (const [name, options, find] of [
  ["axe finds nothing serious in light", { colorScheme: "light" }, seriousViolations],
  ["axe finds nothing serious in dark", { colorScheme: "dark" }, seriousViolations],
  ["nothing scrolls sideways at 375 px", { viewport: { width: 375, height: 700 } }, scrollingSideways],
]) {
  test(name, async (t) => {
    const catcher = await startCatcher(t);
    const page = await open(t, catcher.url, options);
    const faults = [];
    for await (const path of views(catcher)) {
      await page.goto(catcher.url + path);
      faults.push(...(await find(page)).map((fault) => `${path}: ${fault}`));
    }
    assert.deepEqual(faults, []);
  });
}

const phone = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };

test("on a phone, an unread row shows its checkbox and its filter link", async (t) => {
  const catcher = await startCatcher(t);
  await deliver(catcher, { subject: "Unread" });
  const page = await open(t, catcher.url, phone);
  for (const control of [row(page, "Unread").getByRole("checkbox"), link(page, "Only mail to reader@example.com")]) {
    assert.equal(await control.evaluate((element) => getComputedStyle(element).opacity), "1");
  }
});

test("on a phone, no word of a setting is broken", async (t) => {
  const catcher = await startCatcher(t);
  const page = await open(t, `${catcher.url}/setup?tab=django`, phone);
  const broken = await page.getByText("EMAIL_BACKEND").evaluate(({ firstChild: text }) =>
    [...text.data.matchAll(/\S+/g)].filter((word) => {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      return range.getClientRects().length > 1;
    }),
  );
  assert.deepEqual(broken, []);
});
