import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  workers: 4,
  reporter: [["list"], ["html", { open: "never" }]],
  use: {
    baseURL: process.env.APP_URL ?? "http://127.0.0.1:3000",
    // Playwright's own browser, unless CHROMIUM names another.
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
});
