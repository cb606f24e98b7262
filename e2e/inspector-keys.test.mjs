// Keys and the focus.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connected, deliver, gone, heading, mailFrame, pasted, row, useBrowser } from "./browser.mjs";
import { startCatcher } from "./catcher.mjs";

const open = useBrowser();

const pageHasFocus = (page) => page.waitForFunction(() => document.activeElement.tagName !== "IFRAME" && document.activeElement !== document.body);

async function openPreview(t) {
  const catcher = await startCatcher(t);
  await deliver(catcher, { subject: "Older" });
  const mail = await deliver(catcher, { subject: "Newer", html: '<p style="padding:20px"><span>Worth copying</span></p><a href="https://example.com">More</a>' });
  return open(t, `${catcher.url}/messages/${mail.id}`);
}

test("keys work after a click in the preview", async (t) => {
  const page = await openPreview(t);
  await mailFrame(page).getByText("Worth copying").click();
  await pageHasFocus(page);
  await page.keyboard.press("j");
  await heading(page, "Older").waitFor();
});

test("text that is selected in the preview can still be copied", async (t) => {
  const page = await openPreview(t);
  const text = mailFrame(page).getByText("Worth copying");
  await text.hover();
  const { x, y, width, height } = await text.boundingBox();
  await page.mouse.move(x - 2, y + height / 2);
  await page.mouse.down();
  await pageHasFocus(page);
  // Playwright's own drag waits for a timer in every frame, and none runs in a frame without script.
  const devtools = await page.context().newCDPSession(page);
  const drag = { y: y + height / 2, button: "left", buttons: 1 };
  for (const offset of [width / 2, width + 2]) await devtools.send("Input.dispatchMouseEvent", { ...drag, type: "mouseMoved", x: x + offset });
  await page.mouse.up();
  await page.keyboard.down("ControlOrMeta");
  await page.waitForFunction(() => document.activeElement.tagName === "IFRAME");
  await page.keyboard.press("c");
  await page.keyboard.up("ControlOrMeta");
  await heading(page, "Newer").hover();
  await pageHasFocus(page);
  assert.equal(await pasted(page), "Worth copying");
});

test("Esc closes Preferences from its select", async (t) => {
  const catcher = await startCatcher(t);
  const page = await open(t, catcher.url);
  await page.getByLabel("Preferences").click();
  await page.getByLabel("Theme").focus();
  await page.keyboard.press("Escape");
  await page.getByLabel("Theme").waitFor({ state: "hidden" });
});

test("a mail that is marked unread stays so after a reload", async (t) => {
  const catcher = await startCatcher(t);
  const mail = await deliver(catcher, { subject: "For later" });
  const page = await open(t, `${catcher.url}/messages/${mail.id}`);
  await gone(row(page, "For later").getByText("Unread"));
  await page.keyboard.press("u");
  await row(page, "For later").getByText("Unread").waitFor();
  await page.reload();
  await connected(page);
  await page.evaluate(() => fetch("/healthz")); // follows the page's own requests
  assert.equal((await catcher.api("GET", `/v1/messages/${mail.id}`)).body.read, false);
});
