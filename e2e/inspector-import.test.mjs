// Importing .eml files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, heading, pixel, storedSubjects, useBrowser } from "./browser.mjs";
import { startCatcher } from "./catcher.mjs";

const open = useBrowser();

const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
const choose = (page, files) => page.getByLabel("Mail files to import").setInputFiles(files);

test("a dropped .eml file is imported and opened", async (t) => {
  const catcher = await startCatcher(t);
  const page = await open(t, catcher.url);
  const dataTransfer = await page.evaluateHandle(() => {
    const files = new DataTransfer();
    files.items.add(new File(["To: reader@example.com\r\nSubject: Dropped\r\n\r\nHello"], "saved.eml"));
    return files;
  });
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await heading(page, "Dropped").waitFor();
});

test("each file that is no mail is left out and named, with the reason", async (t) => {
  const catcher = await startCatcher(t, { args: ["--max-size=100000"] });
  const page = await open(t, catcher.url);
  await choose(page, [
    file("shopping.eml", "Monday: milk\nbread\n"),
    file("photo.eml", pixel),
    file("empty.eml", ""),
    file("large.eml", `Subject: Large\r\n\r\n${"text\r\n".repeat(1_000_000)}`),
    file("real.eml", "Subject: Real\r\n\r\nHello"),
  ]);
  await page.getByText(/^\d mails? imported/).waitFor();
  assert.deepEqual(await storedSubjects(catcher), ["Real"]);
  const report = page.getByRole("dialog", { name: "1 mail imported, 4 files left out" });
  assert.match(
    await report.innerText(),
    /shopping.eml: It is not a mail.*\s+photo.eml: It is not a mail.*\s+empty.eml: The file is empty.\s+large.eml: .*--max-size/,
  );
  await button(report, "Close").click();
  await heading(page, "Real").waitFor();
});

test("an import on the Setup page reports its result beside the mail", async (t) => {
  const catcher = await startCatcher(t);
  const page = await open(t, `${catcher.url}/setup`);
  await choose(page, [file("one.eml", "Subject: One\r\n\r\n"), file("two.eml", "Subject: Two\r\n\r\n")]);
  await page.waitForURL(/messages/, { waitUntil: "commit" });
  await page.getByText("2 mails imported").waitFor();
  await heading(page, "Two").waitFor();
});
