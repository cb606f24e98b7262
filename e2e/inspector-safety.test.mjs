// What a mail cannot do in a real browser.
import assert from "node:assert/strict";
import { deliver } from "./browser.mjs";
import { startCatcher } from "./catcher.mjs";
import { startRemoteHost } from "./remote-host.mjs";
import { expectInMail, inEachBrowser, mailFrame, press } from "./two-browsers.mjs";

async function visitTabs(page) {
  for (const id of await page.$$eval("[role=tab]", (tabs) => tabs.map((tab) => tab.id))) {
    await page.locator(`#${id}`).click();
    await page.waitForSelector(`#${id}[aria-selected=true]`);
    assert.equal(await page.$('[href^="javascript"], [onerror]'), null, id);
  }
}

/** Clicks by script, since Puppeteer's own click waits on timers, which do not run in a sandboxed page. */
const click = (frame, selector) => frame.evaluate((it) => document.querySelector(it).click(), selector);

const script = "document.documentElement.dataset.ran='yes'";
const hasRun = () => "ran" in document.documentElement.dataset;
const markup = `<img src=x onerror=${script}><script>${script}</script>`;
const html = `${markup}<svg onload="${script}"></svg><a href="javascript:${script}">Confirm your email</a>`;

inEachBrowser((test) => {
  test("script in a mail, or in a mail attached to it, runs nowhere", async (t, page) => {
    const catcher = await startCatcher(t);
    const mail = await deliver(catcher, {
      subject: markup,
      from: { name: markup, address: "app@example.com" },
      list: { unsubscribe: `javascript:${script}` },
      html,
      attachments: [
        { contentType: "message/rfc822", content: `Subject: ${markup}\r\nContent-Type: text/html\r\n\r\n${html}` },
        { filename: `<img src=x onerror=${script}>.html`, content: markup, contentType: "text/html" },
        { filename: "drawing.svg", content: `<svg xmlns="http://www.w3.org/2000/svg" onload="${script}"/>` },
        { filename: "photo.png", content: markup },
        { filename: "invoice.pdf", content: markup },
      ],
    });
    const own = `/messages/${mail.id}`;
    for (const path of [own, `${own}?attached=2`]) {
      await page.goto(catcher.url + path);
      assert.equal(await page.$eval("#subject", (heading) => heading.textContent), markup);
      await expectInMail(page, () => [origin, document.querySelector("a") !== null], ["null", true]);
      await click(await mailFrame(page), "a");
      await expectInMail(page, hasRun, false);
      await visitTabs(page);
      assert.equal(await page.evaluate(hasRun), false);
    }

    for (const path of [`${own}/frame`, `${own}/frame?remote`, `${own}/frame?attached=2`, `/v1${own}/html`]) {
      await page.goto(catcher.url + path);
      await click(page, "a");
      assert.deepEqual([await page.evaluate(() => origin), await page.evaluate(hasRun)], ["null", false], path);
    }
    await page.evaluate(script);
    assert.equal(await page.evaluate(hasRun), true, "the test would have seen the script");

    const parts = mail.attachments.flatMap(({ url }) => [url, url.replace("/v1", "")]);
    for (const path of [...parts, `${own}/html`]) {
      const { headers } = await fetch(catcher.url + path);
      assert.match(headers.get("Content-Disposition"), /^attachment/, path);
      assert.match(headers.get("Content-Security-Policy"), /^sandbox /, path);
    }
  });

  test("a mail makes no connection until it is allowed to, and that can be remembered", async (t, page) => {
    const catcher = await startCatcher(t);
    const remote = await startRemoteHost(t);
    const at = remote.url;
    const mail = await deliver(catcher, {
      subject: "News",
      html: `<meta http-equiv="refresh" content="0;url=${at}/refresh">
        ${["preconnect", "dns-prefetch", "prefetch", "prerender", "icon", "stylesheet"].map((rel) => `<link rel="${rel}" href="${at}/${rel}">`).join("")}
        <link rel="stylesheet" href="data:text/css,@import '${at}/nested';">
        <style>@import "${at}/import"; @font-face { font-family: f; src: url(${at}/font) } p { font-family: f; background: url(${at}/css) }</style>
        <p>Hello</p><img alt="Banner" src="${at}/image"><img srcset="${at}/srcset 1x"><video poster="${at}/poster" src="${at}/video"></video>
        <iframe src="${at}/frame"></iframe><iframe srcdoc="<link rel=preconnect href=${at}>"></iframe><object data="${at}/object"></object>
        <svg><style><p><link rel="preconnect" href="${at}"></p></style></svg>
        <form action="${at}/form"><button>Send</button></form>`,
    });
    const bannerWidth = () => document.querySelector("[alt=Banner]").naturalWidth;
    await page.goto(`${catcher.url}/messages/${mail.id}`);
    await expectInMail(page, bannerWidth, 0);
    await click(await mailFrame(page), "button");
    await visitTabs(page);
    for (const own of [`/messages/${mail.id}/frame`, `/v1/messages/${mail.id}/html`, `/view/${mail.id}.html`]) {
      await page.goto(catcher.url + own);
    }
    await page.goto(`${catcher.url}/messages/${mail.id}`);
    assert.equal(remote.connections, 0);

    await press(page, "Load it");
    await expectInMail(page, bannerWidth, 1);
    await page.reload();
    await press(page, "Always load");
    await page.reload();
    await expectInMail(page, bannerWidth, 1);
    assert.deepEqual(remote.paths.filter((path) => /refresh|pre|frame|object|form/.test(path)), []);
  });
});
