// Drives the inspector in the Chromium on PATH, or the one that CHROMIUM names.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

/** A name that is not localhost, so that its pages are no secure context, and that leads to loopback. */
export const plainHost = "mail.test";

export const onPath = (program) => process.env.PATH.split(delimiter).map((folder) => join(folder, program)).find(existsSync);
export const chromiumPath = () => process.env.CHROMIUM ?? onPath("chromium");

/** With these, no name but plainHost resolves, so the browser cannot reach another host. */
export const chromiumArgs = [
  "--disable-background-networking",
  "--disable-gpu",
  "--disable-quic",
  `--host-resolver-rules=MAP ${plainHost} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
];

export const launch = (...args) => chromium.launch({ executablePath: chromiumPath(), args: [...chromiumArgs, ...args] });

/** Gives a file's tests one browser, and a function that opens a URL in a new profile of it. */
export function useBrowser() {
  let browser;
  after(async () => (await browser)?.close());
  return async (t, url, options = {}) => {
    const context = await (await (browser ??= launch())).newContext({ viewport: { width: 1280, height: 800 }, ...options });
    const errors = [];
    t.after(async () => {
      await context.close();
      assert.deepEqual(errors, []);
    });
    const page = await context.newPage();
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(url);
    return page;
  };
}

export const rows = (page) => page.getByRole("list", { name: "Messages" }).getByRole("listitem");
export const row = (page, text) => rows(page).filter({ hasText: text });
export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const link = (within, name) => within.getByRole("link", { name, exact: true });
export const heading = (page, name) => page.getByRole("heading", { name, exact: true, level: 1 });
export const mailFrame = (page) => page.frameLocator("iframe");
export const gone = (locator) => locator.waitFor({ state: "detached" });
export const connected = (page) => page.getByText("Live", { exact: true }).waitFor();
export const titled = (page, title) => page.waitForFunction((want) => document.title === want, title);

/** Returns where a row is. An update replaces the row, and Playwright finds no box for one that was just replaced. */
export async function boxOf(locator) {
  for (;;) {
    await locator.waitFor();
    const box = await locator.boundingBox();
    if (box) return box;
  }
}

export async function rowCount(page, count) {
  if (count > 0) await rows(page).nth(count - 1).waitFor();
  await gone(rows(page).nth(count));
}

/** Stores small mails named "Note 1" to "Note count", in order unless `atOnce` is over 1. */
export async function storeNotes(catcher, count, atOnce = 1) {
  let made = 0;
  const store = async () => {
    while (made < count) {
      const body = `To: reader@example.com\r\nSubject: Note ${++made}\r\n\r\nHello\r\n`;
      await (await fetch(`${catcher.url}/v1/messages`, { method: "POST", body })).arrayBuffer();
    }
  };
  await Promise.all(Array.from({ length: atOnce }, store));
}

/** The subjects of the stored mail, newest first. */
export async function storedSubjects(catcher) {
  const { body } = await catcher.api("GET", "/v1/messages?limit=200");
  return body.messages.map((mail) => mail.subject);
}

/** What is on the clipboard, read by pasting it into the search box. */
export async function pasted(page) {
  await page.keyboard.press("/");
  await page.keyboard.press("ControlOrMeta+v");
  return page.getByRole("searchbox").inputValue();
}

/** Sends a mail and gives it as the API has it. */
export async function deliver(catcher, mail) {
  await catcher.send({ to: "reader@example.com", ...mail });
  const { body } = await catcher.api("GET", "/v1/messages?limit=1");
  return (await catcher.api("GET", `/v1/messages/${body.messages[0].id}`)).body;
}

export const pixel = Buffer.from("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==", "base64");

/** A mail whose HTML shows an image of its own. */
export const withLogo = { subject: "Welcome", html: '<img alt="Logo" src="cid:logo">', attachments: [{ filename: "logo.png", content: pixel, cid: "logo" }] };

export async function assertImageShows(image) {
  assert.equal(await image.evaluate((element) => element.decode().then(() => element.naturalWidth)), 1);
}
