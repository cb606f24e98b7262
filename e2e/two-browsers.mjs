// Runs a test in Chromium and in Firefox, for what depends on the browser: the preview and its sandbox.
// These tests use Puppeteer, because Playwright cannot drive the Firefox that Debian ships. It also leaves the colour
// scheme alone, which Playwright by default forces on every frame.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { chromiumArgs, chromiumPath, onPath } from "./browser.mjs";

const launchOptions = {
  Chromium: {
    browser: "chrome",
    executablePath: chromiumPath(),
    args: [...chromiumArgs, "--no-sandbox"], // as Playwright does, since CI runs as root
  },
  Firefox: {
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox"),
    // Puppeteer switches off updates and telemetry. Without DNS, nothing else can reach another host either.
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.trr.mode": 5,
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
    },
  },
};

/** Calls `define` for each browser in turn, with a `test` that passes its function a new page after `t`. */
export function inEachBrowser(define) {
  let running; // one browser at a time
  const close = async () => (await running?.browser)?.close();
  after(close);

  async function browserNamed(name) {
    if (running?.name !== name) {
      await close();
      running = { name, browser: puppeteer.launch({ ...launchOptions[name], timeout: 120_000 }) };
    }
    return running.browser;
  }

  for (const name of Object.keys(launchOptions)) {
    define((title, run) =>
      test(`${name}: ${title}`, async (t) => {
        const context = await (await browserNamed(name)).createBrowserContext({ downloadBehavior: { policy: "deny" } });
        const errors = [];
        t.after(async () => {
          await context.close();
          assert.deepEqual(errors, []);
        });
        const page = await context.newPage();
        page.on("pageerror", ({ message }) => {
          // Firefox also reports here each resource of a mail that it did not load.
          const isFromScript = name !== "Firefox" || /^\w*Error\b/.test(message);
          if (isFromScript) errors.push(message);
        });
        await page.setViewport({ width: 1024, height: 800 });
        await run(t, page);
      }),
    );
  }
}

/** Clicks the control with this label or text. */
export const press = (page, name) => page.locator(`::-p-xpath(//*[self::a or self::button][@aria-label="${name}" or normalize-space()="${name}"])`).click();

/** Waits until `read`, run in the mail's frame, returns `want`. The frame may be replaced meanwhile. */
export async function expectInMail(page, read, want) {
  const deadline = Date.now() + 30_000;
  for (;;) {
    const got = await readInMail(page, read).catch((error) => error);
    try {
      return assert.deepEqual(got, want);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
}

export const mailFrame = async (page) => (await page.waitForSelector("iframe")).contentFrame();

const readInMail = async (page, read) => (await mailFrame(page)).evaluate(read);
