import { type Page, test as base } from "@playwright/test";
import type { Receipt } from "./api.js";
import type { Catcher } from "./catcher.js";
import { TestClient } from "./fixtures/client.js";
import { TestInboxes } from "./fixtures/inboxes.js";
import { type OpenLinkOptions, type OpenMailOptions, TestPages } from "./fixtures/pages.js";
import type { Inbox } from "./inbox.js";
import type { Mail } from "./mail.js";
import type { InboxOptions } from "./options.js";

export { expect } from "@playwright/test";
export type { OpenLinkOptions, OpenMailOptions };

/** Settings for `use` in a Playwright configuration. */
export interface CatcherSettings {
  /** `CATCHER_URL` by default. */
  catcherUrl: string | undefined;
  /** `CATCHER_RUN` by default, else an ID for this attempt of a CI job. */
  catcherRun: string | undefined;
  /** Attaches the mail of a failed test's inboxes to the report. The mail is not redacted, so this is off by default. */
  catcherAttachMail: boolean;
}

export interface CatcherFixtures {
  /** A client whose waits are steps that end before the test's timeout, and whose receipts go into the report. */
  catcher: Catcher;
  /** New for each test and each retry. */
  inbox: Inbox;
  /** One more inbox. With `address`, it queues for that address and holds it until the test ends. */
  newInbox: (options?: InboxOptions) => Promise<Inbox>;
  /** Opens a URL, or the link of a receipt or mail, and returns its page. */
  openLink: (link: string | Receipt | Mail | null, options?: OpenLinkOptions) => Promise<Page>;
  /** Shows a mail's HTML, for a click or a screenshot, and returns its page. */
  openMail: (mail: Mail, options?: OpenMailOptions) => Promise<Page>;
}

export const test = base.extend<CatcherFixtures & CatcherSettings>({
  catcherUrl: [undefined, { option: true }],
  catcherRun: [undefined, { option: true }],
  catcherAttachMail: [false, { option: true }],

  catcher: async ({ catcherUrl, catcherRun }, use) => {
    const client = new TestClient(catcherUrl, catcherRun);
    await use(client.catcher);
    await client.pendingWaits.cancel();
  },

  inbox: async ({ newInbox }, use) => {
    await use(await newInbox());
  },

  newInbox: async ({ catcher, catcherAttachMail }, use, testInfo) => {
    const inboxes = new TestInboxes(catcher, testInfo);
    await use((options = {}) => (options.address ? inboxes.lease(options) : inboxes.generate(options)));
    try {
      const hasFailed = testInfo.status !== testInfo.expectedStatus;
      if (catcherAttachMail && hasFailed) await inboxes.attachMail();
    } finally {
      await inboxes.releaseAll();
    }
  },

  openLink: async ({ page, browser, baseURL }, use) => {
    const pages = new TestPages(page, browser, baseURL);
    await use((link, options) => pages.openLink(link, options));
    await pages.close();
  },

  openMail: async ({ page, browser, baseURL }, use) => {
    const pages = new TestPages(page, browser, baseURL);
    await use((mail, options) => pages.openMail(mail, options));
    await pages.close();
  },
});
