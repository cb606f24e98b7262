// The HTML tab draws a mail as a mail client would, and a PDF opens in the browser's viewer.
import assert from "node:assert/strict";
import { deliver, pixel } from "./browser.mjs";
import { startCatcher } from "./catcher.mjs";
import { startRemoteHost } from "./remote-host.mjs";
import { expectInMail, inEachBrowser, press } from "./two-browsers.mjs";

const [black, red, green, blue] = ["rgb(0, 0, 0)", "rgb(255, 0, 0)", "rgb(0, 128, 0)", "rgb(0, 0, 255)"];
const colours = () => [...document.querySelectorAll("p")].map((p) => getComputedStyle(p).color);

async function openMail(t, page, mail) {
  const catcher = await startCatcher(t);
  const { id } = await deliver(catcher, mail);
  await page.goto(`${catcher.url}/messages/${id}`);
}

const chooseTheme = (page, theme) =>
  page.$eval("[data-preference=theme]", (select, value) => {
    select.value = value;
    select.dispatchEvent(new Event("change", { bubbles: true }));
  }, theme);

const onePagePDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 40>> stream
BT /F 24 Tf 20 40 Td (Invoice 17) Tj ET
endstream endobj
% <script>document.title = 'ran'</script>
trailer <</Root 1 0 R>>
%%EOF`;

inEachBrowser((test) => {
  test("a mail's dark rules follow the theme, until Light or Dark is chosen", async (t, page) => {
    await openMail(t, page, { html: "<style>@media (prefers-color-scheme: dark) { p { color: red } }</style><p>Hello" });
    await chooseTheme(page, "dark");
    await expectInMail(page, colours, [red]);
    await press(page, "Light");
    await expectInMail(page, colours, [black]);
    await chooseTheme(page, "light");
    await press(page, "Dark");
    await expectInMail(page, colours, [red]);
    await page.reload();
    await expectInMail(page, colours, [red]);
    await page.waitForSelector("[aria-label=Dark][aria-pressed=true]");
    await page.waitForSelector("iframe#preview-html");
  });

  test("a mail that declares a dark scheme gets light text", async (t, page) => {
    await openMail(t, page, { html: '<meta name="color-scheme" content="light dark"><p>Hello' });
    await chooseTheme(page, "dark");
    await expectInMail(page, () => Number(getComputedStyle(document.body).color.match(/\d+/)) > 200, true);
  });

  test("a linked style sheet applies only to its media", async (t, page) => {
    const remote = await startRemoteHost(t, { "/all": "p { color: green }", "/dark": "#a { color: red }", "/print": "#b { color: blue }" });
    const sheets = { all: "screen", dark: "(prefers-color-scheme: dark)", print: "print" };
    const links = Object.entries(sheets).map(([name, media]) => `<link rel="stylesheet" media="${media}" href="${remote.url}/${name}">`);
    await openMail(t, page, { html: `${links.join("")}<p id="a">One<p id="b">Two` });
    await chooseTheme(page, "light");
    await press(page, "Load it");
    await expectInMail(page, () => [location.search.includes("remote"), document.readyState], [true, "complete"]);
    await expectInMail(page, colours, [green, green]);
    await press(page, "Dark");
    await expectInMail(page, colours, [red, green]);
  });

  test("each width is the width that it names, and stays inside a narrow pane", async (t, page) => {
    await openMail(t, page, { html: "<p>Hello" });
    for (const [name, width] of [["Desktop width", 1200], ["Tablet width", 768], ["Phone width", 375]]) {
      await press(page, name);
      await expectInMail(page, () => innerWidth, width);
      const frame = await (await page.$("iframe")).boundingBox();
      const pane = await (await page.$("#pane")).boundingBox();
      assert.ok(frame.x > pane.x - 1 && frame.x + frame.width < pane.x + pane.width + 1, name);
      assert.ok(Math.abs(frame.y + frame.height - pane.y - pane.height) < 2, name);
    }
    await press(page, "Fit the pane");
    await page.setViewport({ width: 1100, height: 800 });
    await expectInMail(page, () => innerWidth, await page.$eval("#pane", (pane) => pane.clientWidth));
  });

  test("device widths follow the chosen width", async (t, page) => {
    await openMail(t, page, { html: "<style>@media only screen and (max-device-width: 480px) { p { color: blue } }</style><p>Hello" });
    await press(page, "Phone width");
    await expectInMail(page, colours, [blue]);
    await press(page, "Tablet width");
    await expectInMail(page, colours, [black]);
  });

  test("a mail's own images show from srcset and by Content-Location", async (t, page) => {
    const image = (headers) => ({ content: pixel, contentType: "image/png", headers });
    await openMail(t, page, {
      html: '<img srcset="cid:small 1x"><img src="logo.png"><img src="https://example.com/banner.png">',
      attachments: [{ ...image(), cid: "small" }, image({ "Content-Location": "logo.png" }), image({ "Content-Location": "https://example.com/banner.png" })],
    });
    await expectInMail(page, () => [...document.images].map((img) => img.naturalWidth), [1, 1, 1]);
    assert.equal(await page.$("#blocked"), null);
  });

  test("a remote image-set() can be loaded", async (t, page) => {
    const remote = await startRemoteHost(t);
    await openMail(t, page, { html: `<p style='background: image-set("${remote.url}/hero" 1x)'>Hello` });
    await press(page, "Load it");
    await expectInMail(page, () => [location.search.includes("remote"), document.readyState], [true, "complete"]);
    assert.deepEqual(remote.paths, ["/hero"]);
  });

  test("a PDF opens in the browser's own viewer", async (t, page) => {
    await openMail(t, page, { text: "Hello", attachments: [{ filename: "invoice.pdf", content: onePagePDF, contentType: "application/octet-stream" }] });
    await press(page, "Attachments 1");
    const link = await page.waitForSelector('[aria-label="Open PDF invoice.pdf"][target=_blank]');
    await page.goto(await link.evaluate((a) => a.href));
    if (t.name.startsWith("Firefox")) {
      await page.waitForSelector("::-p-text(Invoice 17)");
      assert.equal(await page.evaluate(() => origin), "resource://pdf.js");
    } else {
      const viewer = await page.waitForFrame((frame) => frame.url().startsWith("chrome-extension://"));
      await viewer.waitForSelector("pdf-viewer >>> viewer-thumbnail");
      assert.equal(await page.$("script"), null);
    }
  });
});
