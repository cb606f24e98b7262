import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Expectation, FaultRequest, FaultRule, InboxData, Message, MessageList, Receipt } from "./api.js";
import { Catcher } from "./catcher.js";
import { clockOffset, parseTime } from "./clock.js";
import { isEnded, refuseUnknown } from "./errors.js";
import type { Inbox } from "./inbox.js";
import type { Claimed, ClaimOptions, ExpectOptions, InboxOptions, ListOptions } from "./options.js";
import { type InboxName, nameOf, taskOptions } from "./tasks/arguments.js";
import { type MailTasks, mailTasks } from "./tasks/mail.js";

export type { InboxName };

export interface TaskSettings {
  /** `CATCHER_URL` by default. */
  url?: string;
  /** `CATCHER_RUN` by default, else an ID for this attempt of a CI job. */
  run?: string;
  /** Where redacted receipts go: `cypress/receipts` by default; `false` keeps none. */
  receiptsFolder?: string | false;
}

interface Scope {
  inbox?: InboxName;
  /** When the action that sends began, by the test's clock: ISO 8601 text or milliseconds. */
  triggeredAt?: string | number | Date | null;
  /** Another name for `run`. */
  runId?: string | null;
}

export type TaskOptions<Options> = Omit<Options, "inbox" | "signal"> & Scope;

// A type, not an interface, so that it fits the index signature of Cypress.Tasks.
export type CatcherTasks = MailTasks & {
  createInbox: (options?: (Omit<InboxOptions, "signal"> & { runId?: string }) | null) => Promise<InboxData>;
  triggerInbox: (inbox: InboxName | { inbox: InboxName }) => Promise<InboxData>;
  releaseInbox: (inbox: InboxName | { inbox: InboxName }) => Promise<null>;
  waitForEmail: (options: TaskOptions<ClaimOptions>) => Promise<Claimed>;
  waitForMessage: (options: TaskOptions<ClaimOptions>) => Promise<Message & { receipt: Claimed }>;
  waitForVerificationEmail: (options: TaskOptions<ClaimOptions>) => Promise<Claimed>;
  waitForCode: (options: TaskOptions<ClaimOptions>) => Promise<string>;
  waitForLink: (options: TaskOptions<ClaimOptions>) => Promise<string>;
  listEmails: (options: TaskOptions<ListOptions>) => Promise<MessageList>;
  expectEmailCount: (options: TaskOptions<ExpectOptions> & { count: number }) => Promise<Expectation>;
  addFault: (options: Omit<FaultRequest, "inbox"> & { inbox?: InboxName }) => Promise<FaultRule>;
  removeFault: (fault: string | { id: string }) => Promise<null>;
};

/** The tasks for `on("task", catcherTasks())`. None yields undefined, which Cypress treats as a missing task. */
export function catcherTasks(settings: TaskSettings = {}): CatcherTasks {
  refuseUnknown("catcherTasks", settings, ["url", "run", "receiptsFolder"]);
  const { receiptsFolder = "cypress/receipts", ...connection } = settings;
  const onReceipt = receiptsFolder ? (receipt: Receipt | Expectation) => save(receiptsFolder, receipt) : undefined;
  const catcher = new Catcher({ ...connection, onReceipt });

  async function scoped<Options extends { run?: string; since?: unknown }>(given: (Options & Scope) | null) {
    const { inbox, triggeredAt, runId, ...options } = taskOptions(given, "{ inbox }");
    const scope = {
      ...options,
      ...inboxOption(inbox),
      run: given?.run ?? runId ?? undefined,
    };
    if (triggeredAt === undefined || triggeredAt === null) return scope;
    if (given?.since) throw new TypeError("Give triggeredAt (the test's clock) or since (the server's), not both.");
    const localTime = parseTime("triggeredAt", triggeredAt);
    const offset = await clockOffset(catcher);
    return { ...scope, since: new Date(localTime + offset) };
  }

  function find(given: unknown): Promise<Inbox> {
    const fields = Object(given) as Scope;
    if (!fields.inbox) return catcher.findInbox(nameOf(given));
    refuseUnknown("This task", fields, ["inbox"]);
    return catcher.findInbox(nameOf(fields.inbox));
  }

  return {
    ...mailTasks(catcher),
    async createInbox(given) {
      const { runId, ...options } = taskOptions(given, '{ address: "admin@example.com" }');
      return toPlainObject(await catcher.inbox({ ...options, run: options.run ?? runId }));
    },
    async triggerInbox(given) {
      const inbox = await find(given);
      await inbox.trigger();
      return toPlainObject(inbox);
    },
    async releaseInbox(given) {
      try {
        const inbox = await find(given);
        await inbox.release();
      } catch (error) {
        if (!isEnded(error)) throw error;
      }
      return null;
    },
    waitForEmail: async (given) => catcher.claim(await scoped(given)),
    async waitForMessage(given) {
      const receipt = await catcher.claim(await scoped(given));
      const mail = await catcher.message(receipt.messageId);
      return Object.assign({}, mail, { code: receipt.code, link: receipt.verificationUrl, receipt });
    },
    async waitForVerificationEmail(given) {
      const options = await scoped(given);
      const described = options.about ?? options.subject ?? options.subjectRegex;
      return catcher.claim(described ? options : { ...options, about: "verification email" });
    },
    async waitForCode(given) {
      const options = await scoped(given);
      const receipt = await catcher.claim({ ...options, code: options.code ?? {} });
      return receipt.code as string;
    },
    async waitForLink(given) {
      const options = await scoped(given);
      const receipt = await catcher.claim({ ...options, link: options.link ?? {} });
      return receipt.verificationUrl as string;
    },
    async listEmails(given) {
      const options = await scoped(given);
      // With an inbox, the other tasks only add their receipt to runId. On a list it would narrow the filter.
      return catcher.list(options.inbox ? { ...options, run: given.run } : options);
    },
    async expectEmailCount(given) {
      const { count, ...options } = await scoped(given);
      if (typeof count !== "number") throw new TypeError("expectEmailCount needs a count, such as { inbox, count: 1 }.");
      return catcher.expectCount(count, options);
    },
    async addFault(given) {
      const { inbox, ...options } = taskOptions(given, "{ inbox, reply: 451 }");
      return catcher.fault({ ...options, ...inboxOption(inbox) });
    },
    async removeFault(given) {
      await catcher.removeFault(typeof given === "string" ? given : given.id);
      return null;
    },
  };
}

function inboxOption(inbox: InboxName | undefined): { inbox?: string } {
  return inbox === undefined ? {} : { inbox: nameOf(inbox) };
}

function toPlainObject(inbox: Inbox): InboxData {
  return Object.assign({}, inbox);
}

async function save(folder: string, receipt: Receipt | Expectation): Promise<void> {
  const name = `${new Date().toISOString().replaceAll(":", "")}-${receipt.verdict}-${randomUUID().slice(0, 8)}.json`;
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, name), `${JSON.stringify(receipt, null, 2)}\n`);
}
