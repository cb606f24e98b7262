import { type BrowserContext, type Page, test as base, type TestInfo } from "@playwright/test";
import type { Receipt } from "./api.js";
import { Catcher } from "./catcher.js";
import { MAX_WAIT_MS } from "./connection.js";
import { refuseUnknown } from "./errors.js";
import type { Inbox } from "./inbox.js";
import type { InboxOptions } from "./options.js";

export { expect } from "@playwright/test";

/** Settings for `use` in a Playwright configuration. */
export interface CatcherSettings {
  /** `CATCHER_URL` by default. */
  catcherUrl: string | undefined;
  /** `CATCHER_RUN` by default. */
  catcherRun: string | undefined;
}

export interface CatcherFixtures {
  /** A client whose receipts go into the report, and whose waits end before the test's timeout. */
  catcher: Catcher;
  /** New for each test and each retry. */
  inbox: Inbox;
  /** One more inbox. With `address`, it queues for that address and holds it until the test ends. */
  newInbox: (options?: InboxOptions) => Promise<Inbox>;
  /** Opens a link in the test's page, a new tab, or a new context that shares no cookies or storage with it. */
  openLink: (link: string | Receipt, options?: { in?: "page" | "tab" | "context" }) => Promise<Page>;
}

const LEASE_MS = 15_000; // how long a worker that has crashed keeps others from an address
const VERDICT_MS = 2000; // a wait ends this long before the test would

export const test = base.extend<CatcherFixtures & CatcherSettings>({
  catcherUrl: [undefined, { option: true }],
  catcherRun: [undefined, { option: true }],

  catcher: async ({ catcherUrl, catcherRun }, use, testInfo) => {
    const ended = new AbortController();
    const began = Date.now();
    await use(
      new Catcher({
        url: catcherUrl,
        run: catcherRun,
        test: titleOf(testInfo),
        attempt: testInfo.retry + 1,
        signal: ended.signal,
        timeLeftMs: () => timeLeft(testInfo, began) - Math.min(VERDICT_MS, testInfo.timeout / 4),
        onReceipt: (receipt) =>
          testInfo.attach(`catcher: ${receipt.verdict}`, {
            body: JSON.stringify(receipt, null, 2),
            contentType: "application/json",
          }),
      }),
    );
    ended.abort(new Error("The test ended while a call to catcher was under way. Is an await missing?"));
  },

  inbox: async ({ catcher }, use) => {
    await use(await catcher.inbox());
  },

  newInbox: async ({ catcher }, use, testInfo) => {
    const leases = new Map<Inbox, NodeJS.Timeout>();
    await use(async (options = {}) => {
      if (!options.address) return catcher.inbox(options);
      const { ttlMs = LEASE_MS, waitMs = MAX_WAIT_MS, label = titleOf(testInfo) } = options;
      const inbox = await catcher.inbox({ ...options, ttlMs, waitMs, label });
      // A lease that was lost shows at its next use, as lease_ended.
      const renew = () => void inbox.renew().catch(() => undefined);
      leases.set(inbox, setInterval(renew, Math.min(ttlMs, LEASE_MS) / 3).unref());
      return inbox;
    });
    for (const heartbeat of leases.values()) clearInterval(heartbeat);
    await Promise.all([...leases.keys()].map((inbox) => inbox.release()));
  },

  openLink: async ({ page, browser }, use) => {
    const contexts: BrowserContext[] = [];
    const openers = {
      page: () => Promise.resolve(page),
      tab: () => page.context().newPage(),
      context: async () => {
        // A new context gets the project's options, a signed-in storageState among them.
        const context = await browser.newContext({ storageState: { cookies: [], origins: [] } });
        contexts.push(context);
        return context.newPage();
      },
    };
    await use(async (link, options = {}) => {
      refuseUnknown("openLink", options, ["in"]);
      const where = options.in ?? "page";
      if (!Object.hasOwn(openers, where)) {
        throw new TypeError(`openLink cannot open in "${where}"; give page, tab or context.`);
      }
      const url = typeof link === "string" ? link : link.verificationUrl;
      if (!url) throw new TypeError("openLink got no link. Claim with `link: {}` to wait for a mail that has one.");
      const target = await openers[where]();
      await target.goto(url);
      return target;
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

function titleOf(testInfo: TestInfo): string {
  return testInfo.titlePath.join(" › ").slice(-500);
}

/**
 * Playwright does not publish its deadline, which counts hooks and leaves out worker fixtures. This reads the one that
 * its own expect.poll uses. If that changes, the timeout is counted from when the fixture `began`.
 */
function timeLeft(testInfo: TestInfo, began: number): number {
  if (testInfo.timeout === 0) return Infinity;
  const internals = testInfo as {
    _deadline?: () => { deadline: number };
    _startTime?: number;
    _startWallTime?: number;
  };
  const ends =
    Number(internals._deadline?.().deadline) - Number(internals._startTime) + Number(internals._startWallTime);
  return (ends || began + testInfo.timeout) - Date.now();
}
