// Makes docs/inspector.png from the sample mails: node e2e/screenshot.mjs
import { join } from "node:path";
import { connected, launch, link, mailFrame, titled } from "./browser.mjs";
import { projectRoot, startCatcher } from "./catcher.mjs";

const cleanups = [];
const catcher = await startCatcher({ after: (cleanup) => cleanups.push(cleanup) });
const browser = await launch("--force-device-scale-factor=1.5");
try {
  for (let i = 0; i < 4; i++) await fetch(`${catcher.url}/sample`, { method: "POST" });
  const page = await browser.newPage({ viewport: { width: 1280, height: 700 }, deviceScaleFactor: 1.5 });
  await page.goto(catcher.url);
  await connected(page);
  await link(page, "Your sign-in code").click();
  await mailFrame(page).getByRole("link").waitFor();
  await titled(page, "(3) Your sign-in code · catcher");
  await page.locator(".row:not(.unread)").waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(projectRoot, "docs/inspector.png") });
} finally {
  await browser.close();
  for (const cleanup of cleanups) await cleanup();
}
