// What an open mail's tabs and cards say.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { assertImageShows, button, connected, deliver, gone, heading, link, mailFrame, pixel, useBrowser, withLogo } from "./browser.mjs";
import { startCatcher } from "./catcher.mjs";
import { startRemoteHost } from "./remote-host.mjs";

const open = useBrowser();

const openTab = (t, catcher, mail, tab = "", options = {}) => open(t, `${catcher.url}/messages/${mail.id}?tab=${tab}`, { colorScheme: null, ...options });
const panelText = (page) => page.getByRole("tabpanel").innerText();

async function showTab(page, name) {
  await page.getByRole("tab", { name }).click();
  await page.getByRole("tab", { name, selected: true }).waitFor();
}

async function download(page, control) {
  const [file] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

const calendar = (method, ...lines) => ["BEGIN:VCALENDAR", `METHOD:${method}`, "BEGIN:VEVENT", "SUMMARY:Offsite", ...lines, "END:VEVENT", "END:VCALENDAR", ""].join("\r\n");

for (const [what, content, want] of [
  ["how long it lasts", calendar("REQUEST", "DTSTART;VALUE=DATE:20270105", "DURATION:P3D"), /Tue 5 Jan 2027 – Thu 7 Jan 2027/],
  ["that it is cancelled", calendar("REQUEST", "DTSTART:20270105T140000Z", "STATUS:CANCELLED"), /Offsite Cancelled/],
  ["that it was declined", calendar("REPLY", "ATTENDEE;PARTSTAT=DECLINED:mailto:guest@example.com"), /Offsite Declined/],
  ["why it has no time", calendar("REQUEST", "DTSTART:2027-01-05 14:00"), /DTSTART "2027-01-05 14:00" is not a time/],
  ["that it cannot be read", "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\n", /cannot be read/],
]) {
  test(`an invite says ${what}`, async (t) => {
    const catcher = await startCatcher(t);
    const page = await openTab(t, catcher, await deliver(catcher, { text: "Hello", icalEvent: { content } }));
    assert.match(String(await page.getByRole("region", { name: "Calendar event" }).allInnerTexts()), want);
  });
}

test("Delivery shows a claim that comes while it is open", async (t) => {
  const catcher = await startCatcher(t);
  const mail = await deliver(catcher, { subject: "Welcome", headers: { "X-Run-Id": "nightly" } });
  const page = await openTab(t, catcher, mail, "delivery");
  await connected(page);
  assert.match(await panelText(page), /No test has claimed this mail/);
  await catcher.api("POST", "/v1/claims", { run: "nightly", test: "signs up" });
  await link(page, "Claimed by signs up").waitFor();
  await gone(page.getByText("No test has claimed this mail"));
  assert.match(await panelText(page), /Claimed by\s+signs up/);
});

test("Checks says what it did not check", async (t) => {
  const catcher = await startCatcher(t);
  const page = await openTab(t, catcher, await deliver(catcher, { text: "See https://example.com/gone" }), "checks");
  assert.match(await panelText(page), /No findings[^]*Links\s+Not checked[^]*Spam score\s+Not checked/);
});

test("Checks shows a format warning once, and finds a cid: in another case", async (t) => {
  const catcher = await startCatcher(t);
  const mail = await deliver(catcher, { ...withLogo, html: '<img alt="Logo" src="cid:LOGO">', text: { raw: `Content-Type: text/plain\r\n\r\n${"w".repeat(1200)}` } });
  const page = await openTab(t, catcher, mail);
  await assertImageShows(mailFrame(page).getByAltText("Logo"));
  await showTab(page, "Checks");
  const missing = await page.getByText("missing_cid").count();
  const longLine = await page.getByText("A line is 1200 bytes long").count();
  assert.deepEqual({ missing, longLine }, { missing: 0, longLine: 1 });
});

test("Checks ranks the body and the doctype last, and not in red", async (t) => {
  const catcher = await startCatcher(t);
  const mail = await deliver(catcher, { html: '<!DOCTYPE html><html><body><p style="border-radius:4px">Hello</p></body></html>' });
  const page = await openTab(t, catcher, mail, "checks");
  assert.deepEqual(await page.locator(".feature summary code").allInnerTexts(), ["border-radius", "<body> element", "HTML5 doctype"]);
  assert.deepEqual(await page.locator(".feature:has(.bad) summary code").allInnerTexts(), ["border-radius"]);
});

test("the link check has a control for the action link that it skips", async (t) => {
  const app = await startRemoteHost(t);
  const catcher = await startCatcher(t, { args: [`--check-links=${new URL(app.url).host}`] });
  const mail = await deliver(catcher, { html: `<a href="${app.url}/confirm?token=8f688248dd3f2685">Confirm your email</a>` });
  const page = await openTab(t, catcher, mail, "checks");
  await button(page, "Check links").click();
  await page.getByText("skipped", { exact: true }).waitFor();
  assert.doesNotMatch(await panelText(page), /openActionLink/);
  assert.match(await panelText(page), /tick “Open the action link”/);
  assert.deepEqual(app.paths, []);
  await page.getByLabel("Open the action link").check();
  await button(page, "Check links").click();
  await page.getByText("Answered 200").waitFor();
  assert.deepEqual(app.paths, ["/confirm?token=8f688248dd3f2685"]);
});

test("Links and Checks mark the same links as opening another host", async (t) => {
  const catcher = await startCatcher(t);
  const links = [
    ["https://acme.example", "https://www.acme.example/"],
    ["https://acme.example/orders", "https://u123.ct.sendgrid.net/ls/click?upn=u001.8f688248dd3f2685"],
    ["www.acme.com", "https://evil.example/"],
    ["Your account", "https://other.example/"],
    ["https://acme.example/account", "https://other.example/"],
  ];
  const mail = await deliver(catcher, { html: links.map(([text, href]) => `<p><a href="${href}">${text}</a></p>`).join("") });
  const page = await openTab(t, catcher, mail, "links");
  const marked = await page.getByRole("row", { name: "opens another host" }).getByRole("link").allInnerTexts();
  assert.deepEqual(marked, ["https://evil.example/", "https://other.example/"]);
  await showTab(page, "Checks");
  assert.deepEqual((await panelText(page)).match(/but opens \S+/g), ["but opens evil.example.", "but opens other.example."]);
});

for (const url of ["https://example.com/confirm?token=12|Zx81", 'https://example.com/confirm?token=8f688248dd3f2685&state={"a":1}']) {
  test(`the top bar, Text and Links all have the whole of ${url}`, async (t) => {
    const catcher = await startCatcher(t);
    const page = await openTab(t, catcher, await deliver(catcher, { subject: "Confirm your email", text: `Confirm your email:\n${url}\nThanks` }));
    const target = (within) => within.getByRole("link").getAttribute("href");
    const found = [await target(page.getByRole("group", { name: "Action link" })), await target(page.getByRole("tabpanel"))];
    await showTab(page, "Links");
    found.push(await target(page.getByRole("tabpanel")));
    assert.deepEqual(found, [url, url, url]);
  });
}

test("Copy takes all of a source that is too long to show", async (t) => {
  const catcher = await startCatcher(t, { basePath: "/mail" });
  const html = `${"<p>A line of a long mail</p>\r\n".repeat(28_000)}<p>The end</p>`;
  const mail = await deliver(catcher, { html });
  const raw = await (await fetch(`${catcher.url}/v1/messages/${mail.id}/raw`)).text();
  for (const [tab, label, want] of [["raw", "Copy the raw mail", raw], ["source", "Copy the HTML source", mail.html]]) {
    const page = await openTab(t, catcher, mail, tab, { permissions: ["clipboard-read", "clipboard-write"] });
    await page.getByLabel(label).click();
    await page.locator("#toast", { hasText: /copied/i }).waitFor();
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.ok(copied === want, `${tab}: copied ${copied.length} of ${want.length} characters`);
  }
});

test("an attached message opens as a mail, with its own images, files and attached mail", async (t) => {
  const catcher = await startCatcher(t, { basePath: "/mail" });
  const rawOf = async (mail) => (await fetch(`${catcher.url}/v1/messages/${(await deliver(catcher, mail)).id}/raw`)).text();
  const attach = (content) => ({ contentType: "message/rfc822", content });
  const innermost = await rawOf({ subject: "Sign in", text: "Your code is 481516" });
  const inner = await rawOf({
    ...withLogo,
    subject: "Grüße",
    from: "shop@example.com",
    attachments: [...withLogo.attachments, { filename: "items.csv", content: "item,price" }, attach(innermost)],
  });
  const page = await openTab(t, catcher, await deliver(catcher, { subject: "Fwd", text: "See below", attachments: [attach(inner)] }), "attachments");

  await link(page, "Open mail Grüße").click();
  await heading(page, "Grüße").waitFor();
  await link(page.getByRole("main"), "shop@example.com").waitFor();
  await assertImageShows(mailFrame(page).getByAltText("Logo"));
  assert.equal(await button(page.getByRole("main"), "Delete").count(), 0);
  await showTab(page, "Attachments");
  assert.deepEqual(await download(page, link(page, "Download items.csv")), { name: "items.csv", text: "item,price" });

  await link(page, "Open mail Sign in").click();
  await page.getByRole("group", { name: "Code" }).getByText("481516").waitFor();
  await page.reload();
  assert.equal((await download(page, link(page, "Download .eml"))).text.trim(), innermost.trim());
  await link(page, "Attached to Grüße").click();
  await link(page, "Attached to Fwd").click();
  await heading(page, "Fwd").waitFor();
});

test("a file sent as application/octet-stream has a preview", async (t) => {
  const catcher = await startCatcher(t);
  const contentType = "application/octet-stream";
  const attachments = [{ filename: "cars.csv", content: "BMW,17", contentType }, { filename: "chart.png", content: pixel, contentType }];
  const page = await openTab(t, catcher, await deliver(catcher, { text: "Hello", attachments }), "attachments");
  assert.match(await panelText(page), /BMW,17/);
  await assertImageShows(page.getByAltText("Preview of chart.png"));
});

test("a part without a name is saved under one that says its type", async (t) => {
  const catcher = await startCatcher(t);
  const attachments = [{ filename: false, content: "%PDF-1.4\n", contentType: "application/pdf" }];
  const page = await openTab(t, catcher, await deliver(catcher, { text: "Hello", attachments }), "attachments");
  const { name } = await download(page, page.getByRole("tabpanel").getByTitle("Download"));
  assert.equal(name, "part-2.pdf");
});
