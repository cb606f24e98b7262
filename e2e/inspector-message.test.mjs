// An open mail, a run and the refused deliveries.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { assertImageShows, button, deliver, gone, heading, link, mailFrame, pasted, plainHost, row, useBrowser, withLogo } from "./browser.mjs";
import { startCatcher } from "./catcher.mjs";

const open = useBrowser();

for (const host of ["127.0.0.1", plainHost]) {
  test(`the code is copied from its row, and by the c key, on ${host}`, async (t) => {
    const catcher = await startCatcher(t);
    await deliver(catcher, { subject: "Older", text: "Your code is 481516" });
    await deliver(catcher, { subject: "Newer", text: "Your code is 234290" });
    const page = await open(t, `http://${host}:${catcher.httpPort}`);
    assert.equal(await page.evaluate(() => "clipboard" in navigator), host !== plainHost);
    await row(page, "Older").getByRole("button", { name: "Copy code" }).click();
    await page.getByText(/^Code \d+ copied$/).waitFor();
    assert.equal(await pasted(page), "481516");

    await page.goto(`http://${host}:${catcher.httpPort}`);
    await page.keyboard.press("j");
    await heading(page, "Newer").waitFor();
    await page.keyboard.press("c");
    await page.getByText(/^Code \d+ copied$/).waitFor();
    assert.equal(await pasted(page), "234290");
  });
}

test("the link opens in a new tab from the o key and from the mail itself", async (t) => {
  const catcher = await startCatcher(t);
  const target = `${catcher.url}/setup?token=8f688248dd3f2685`;
  const mail = await deliver(catcher, { subject: "Confirm your email", html: `<a target="_self" href="${target}">Confirm your email</a>` });
  const page = await open(t, `${catcher.url}/messages/${mail.id}`);
  for (const follow of [() => page.keyboard.press("o"), () => mailFrame(page).getByRole("link").click()]) {
    const [tab] = await Promise.all([page.context().waitForEvent("page"), follow()]);
    await tab.waitForURL(target);
    assert.equal(await tab.evaluate(() => window.opener), null);
    await tab.close();
  }
  await page.getByRole("tab", { name: "Links" }).click();
  await link(page.getByRole("row", { name: "Confirm your email" }), target).waitFor();
  await page.keyboard.press("?");
  await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
});

test("inline images show, widths change, and files download under their names", async (t) => {
  const catcher = await startCatcher(t);
  const mail = await deliver(catcher, { ...withLogo, attachments: [...withLogo.attachments, { filename: "請求書 1.csv", content: "item,price" }] });
  const page = await open(t, `${catcher.url}/messages/${mail.id}`);
  await assertImageShows(mailFrame(page).getByAltText("Logo"));
  await button(page, "Phone width").click();
  assert.equal((await page.locator("iframe").boundingBox()).width, 375);
  await page.getByRole("tab", { name: "Attachments" }).click();
  await assertImageShows(page.getByAltText("Preview of logo.png"));
  for (const [label, name] of [["Download 請求書 1.csv", "請求書 1.csv"], ["Download .eml", `${mail.id}.eml`]]) {
    const [download] = await Promise.all([page.waitForEvent("download"), link(page, label).click()]);
    assert.equal(download.suggestedFilename(), name);
    assert.match(await readFile(await download.path(), "utf8"), /^item,price$|Subject: Welcome/);
  }
});

test("tags are added and removed, and times go to the millisecond", async (t) => {
  const catcher = await startCatcher(t);
  const mail = await deliver(catcher, { subject: "Invoice" });
  const page = await open(t, `${catcher.url}/messages/${mail.id}`, { timezoneId: "UTC", locale: "en-GB" });
  await button(page.getByRole("main"), "Add tag").click();
  await page.getByRole("textbox", { name: "Tag name" }).fill("to check");
  await page.keyboard.press("Enter");
  await link(row(page, "Invoice"), "to check").waitFor();
  await button(page, "Remove tag to check").click();
  await gone(link(row(page, "Invoice"), "to check"));
  await page.keyboard.press("m");
  await row(page, "Invoice").getByText(mail.receivedAt.slice(11, 23)).waitFor();
});

test("a failed receipt leads to its run, and from there to the near miss", async (t) => {
  const catcher = await startCatcher(t);
  const { body: inbox } = await catcher.api("POST", "/v1/inboxes", { run: "nightly" });
  await catcher.api("POST", `/v1/inboxes/${inbox.id}/trigger`);
  await deliver(catcher, { to: inbox.address, subject: "Welcome" });
  const { body: receipt } = await catcher.api("POST", "/v1/claims", { inbox: inbox.id, subject: "Reset", waitMs: 0, test: "resets" });
  const page = await open(t, receipt.runUrl);
  assert.match(await page.getByRole("list", { name: "Timeline" }).innerText(), /resets[^]*Inbox[^]*Trigger[^]*Welcome[^]*filter_mismatch/);
  await link(page.getByRole("list", { name: "Near misses" }), "Welcome").click();
  await heading(page, "Welcome").waitFor();
  await catcher.api("POST", "/v1/claims", { inbox: inbox.id, test: "signs up" });
  await link(page, "Claimed by signs up").click();
  await page.getByText(`C: RCPT TO:<${inbox.address}>`).waitFor();
});

test("a fault and the delivery that it refused are listed, and the fault can be ended", async (t) => {
  const catcher = await startCatcher(t);
  const page = await open(t, `${catcher.url}/refused`);
  await catcher.api("POST", "/v1/faults", { to: "buyer@example.com", reply: 550 });
  await assert.rejects(catcher.send({ to: "buyer@example.com" }));
  await page.getByRole("list", { name: "Refused deliveries" }).getByText("permanent").waitFor();
  await button(page, "End fault").click();
  await gone(button(page, "End fault"));
  await catcher.send({ to: "buyer@example.com" });
});

test("a mail is released to the relay server, and its links are checked on request", async (t) => {
  const real = await startCatcher(t);
  const args = [`--relay=smtp://127.0.0.1:${real.smtpPort}`, "--relay-allow=*@example.com", `--check-links=127.0.0.1:${real.httpPort}`];
  const catcher = await startCatcher(t, { args });
  const mail = await deliver(catcher, { subject: "Hello {{name}}", html: `<img alt="Logo" src="${real.url}/missing.png">` });
  const page = await open(t, `${catcher.url}/messages/${mail.id}?tab=checks`);
  await page.getByText("unrendered_template").waitFor();
  await button(page, "Check links").click();
  await page.getByText("broken", { exact: true }).waitFor();
  await button(page, "Release").click();
  await button(page.getByRole("dialog"), "Release").click();
  await page.getByText("Released to reader@example.com").waitFor();
  assert.equal((await real.api("GET", "/v1/messages")).body.messages[0].subject, mail.subject);
});
