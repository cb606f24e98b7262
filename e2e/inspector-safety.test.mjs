// What a mail cannot do in a real browser.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { assertImageShows, button, deliver, heading, mailFrame, pixel, row, useBrowser } from "./browser.mjs";
import { startCatcher } from "./catcher.mjs";

const open = useBrowser();

/** Serves an image at every path, and counts connections, since a preconnect makes no request. */
async function countingListener(t) {
  const listener = { connections: 0, paths: [] };
  const server = createServer((request, response) => {
    listener.paths.push(request.url);
    response.writeHead(200, { "Content-Type": "image/png" }).end(pixel);
  });
  server.on("connection", () => listener.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return Object.assign(listener, { url: `http://127.0.0.1:${server.address().port}` });
}

async function visitTabs(page) {
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await tab.and(page.getByRole("tab", { selected: true })).waitFor();
  }
}

test("script in a mail runs nowhere", async (t) => {
  const catcher = await startCatcher(t);
  const script = "console.log('marker')";
  const markup = `<img src=x onerror=${script}><script>${script}</script>`;
  const mail = await deliver(catcher, {
    subject: markup,
    from: { name: markup, address: "app@example.com" },
    list: { unsubscribe: `javascript:${script}` },
    html: `${markup}<svg onload="${script}"></svg><a href="javascript:${script}">Confirm your email</a>`,
    attachments: [
      { filename: `<img src=x onerror=${script}>.html`, content: markup, contentType: "text/html" },
      { filename: "drawing.svg", content: `<svg xmlns="http://www.w3.org/2000/svg" onload="${script}"/>` },
      { filename: "photo.png", content: markup },
    ],
  });
  const page = await open(t, catcher.url);
  const logged = [];
  page.context().on("console", (line) => line.text() === "marker" && logged.push(line.location().url));
  await row(page, markup).click();
  await heading(page, markup).waitFor();
  await mailFrame(page).getByText("Confirm your email").click();
  await visitTabs(page);
  assert.equal(await page.locator('[href^="javascript"], [onerror]').count(), 0);

  for (const path of [`/messages/${mail.id}/frame`, `/messages/${mail.id}/frame?remote`, `/v1/messages/${mail.id}/html`]) {
    await page.goto(catcher.url + path);
    await page.getByText("Confirm your email").click();
    assert.equal(await page.evaluate(() => window.origin), "null");
  }
  for (const { url } of mail.attachments) {
    await Promise.all([page.waitForEvent("download"), assert.rejects(page.goto(catcher.url + url), /Download is starting|ERR_ABORTED/)]);
  }
  assert.deepEqual(logged, []);
  await Promise.all([page.waitForEvent("console", (line) => line.text() === "marker"), page.evaluate(script)]);
  assert.equal(logged.length, 1, "the test would have seen the marker");
});

test("a mail makes no connection until it is allowed to, and that can be remembered", async (t) => {
  const catcher = await startCatcher(t);
  const remote = await countingListener(t);
  const at = remote.url;
  const mail = await deliver(catcher, {
    subject: "News",
    html: `<meta http-equiv="refresh" content="0;url=${at}/refresh">
      ${["preconnect", "dns-prefetch", "prefetch", "prerender", "icon", "stylesheet"].map((rel) => `<link rel="${rel}" href="${at}/${rel}">`).join("")}
      <style>@import "${at}/import"; @font-face { font-family: f; src: url(${at}/font) } p { font-family: f; background: url(${at}/css) }</style>
      <p>Hello</p><img alt="Banner" src="${at}/image"><img srcset="${at}/srcset 1x"><video poster="${at}/poster" src="${at}/video"></video>
      <iframe src="${at}/frame"></iframe><iframe srcdoc="<link rel=preconnect href=${at}>"></iframe><object data="${at}/object"></object>
      <svg><style><p><link rel="preconnect" href="${at}"></p></style></svg>
      <form action="${at}/form"><button>Send</button></form>`,
  });
  const page = await open(t, `${catcher.url}/messages/${mail.id}`);
  await mailFrame(page).getByRole("button", { name: "Send" }).click();
  await visitTabs(page);
  for (const own of [`/messages/${mail.id}/frame`, `/v1/messages/${mail.id}/html`, `/view/${mail.id}.html`]) {
    await page.goto(catcher.url + own);
  }
  await page.goto(`${catcher.url}/messages/${mail.id}`);
  assert.equal(remote.connections, 0);

  await button(page, "Load it").click();
  await assertImageShows(mailFrame(page).getByAltText("Banner"));
  await page.reload();
  await button(page, "Always load").click();
  await page.reload();
  await assertImageShows(mailFrame(page).getByAltText("Banner"));
  assert.deepEqual(remote.paths.filter((path) => /refresh|pre|frame|object|form/.test(path)), []);
});
