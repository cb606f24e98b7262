import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Expectation, Mailbox, MessageList, Receipt } from "./api.js";
import { Catcher } from "./catcher.js";
import { clockOffset, parseMoment } from "./clock.js";
import { refuseUnknown } from "./errors.js";
import type { Inbox } from "./inbox.js";
import type { Claimed, ClaimOptions, ExpectOptions, InboxOptions, ListOptions } from "./options.js";

export interface TaskSettings {
  /** `CATCHER_URL` unless told. */
  url?: string;
  /** `CATCHER_RUN` unless told. */
  run?: string;
  /** Where redacted receipts go: `cypress/receipts` unless told; `false` keeps none. */
  receiptsFolder?: string | false;
}

/** An inbox's address, its ID, or what `createInbox` yielded. */
export type InboxName = string | { id: string } | { address: string };

interface Scope {
  inbox?: InboxName;
  /** When the action that sends began, by the test's clock: ISO 8601 text or milliseconds. */
  triggeredAt?: string | number | Date | null;
  /** Another name for `run`. */
  runId?: string | null;
}

export type TaskOptions<Options> = Omit<Options, "inbox" | "signal"> & Scope;

// A type, not an interface, so that it fits the index signature of Cypress.Tasks.
export type CatcherTasks = {
  createInbox: (options?: (Omit<InboxOptions, "signal"> & { runId?: string }) | null) => Promise<Mailbox>;
  triggerInbox: (inbox: InboxName | { inbox: InboxName }) => Promise<Mailbox>;
  releaseInbox: (inbox: InboxName | { inbox: InboxName }) => Promise<null>;
  waitForEmail: (options: TaskOptions<ClaimOptions>) => Promise<Claimed>;
  waitForVerificationEmail: (options: TaskOptions<ClaimOptions>) => Promise<Claimed>;
  waitForCode: (options: TaskOptions<ClaimOptions>) => Promise<string>;
  waitForLink: (options: TaskOptions<ClaimOptions>) => Promise<string>;
  listEmails: (options: TaskOptions<ListOptions>) => Promise<MessageList>;
  expectEmailCount: (options: TaskOptions<ExpectOptions> & { count: number }) => Promise<Expectation>;
};

/** The tasks for `on("task", catcherTasks())`. None yields undefined, which Cypress takes for a missing task. */
export function catcherTasks(settings: TaskSettings = {}): CatcherTasks {
  refuseUnknown("catcherTasks", settings, ["url", "run", "receiptsFolder"]);
  const { receiptsFolder = "cypress/receipts", ...where } = settings;
  const catcher = new Catcher({ ...where, onReceipt: receiptsFolder ? (receipt) => save(receiptsFolder, receipt) : undefined });

  async function scoped<Options extends { run?: string; since?: unknown }>(given: (Options & Scope) | null) {
    const { inbox, triggeredAt, runId, ...options } = given ?? ({} as Options & Scope);
    const scope = { ...options, inbox: inbox === undefined ? undefined : nameOf(inbox), run: given?.run ?? runId ?? undefined };
    if (triggeredAt === undefined || triggeredAt === null) return scope;
    if (given?.since) throw new TypeError("Give triggeredAt (the test's clock) or since (the server's), not both.");
    return { ...scope, since: new Date(parseMoment("triggeredAt", triggeredAt) + (await clockOffset(catcher))) };
  }

  function find(given: unknown): Promise<Inbox> {
    const fields = Object(given) as Scope;
    if (!fields.inbox) return catcher.findInbox(nameOf(given));
    refuseUnknown("This task", fields, ["inbox"]);
    return catcher.findInbox(nameOf(fields.inbox));
  }

  return {
    async createInbox(given) {
      const { runId, ...options } = given ?? {};
      return plain(await catcher.inbox({ ...options, run: options.run ?? runId }));
    },
    async triggerInbox(given) {
      const inbox = await find(given);
      await inbox.trigger();
      return plain(inbox);
    },
    async releaseInbox(given) {
      await (await find(given)).release();
      return null;
    },
    waitForEmail: async (given) => catcher.claim(await scoped(given)),
    async waitForVerificationEmail(given) {
      const options = await scoped(given);
      const described = options.about ?? options.subject ?? options.subjectRegex;
      return catcher.claim(described ? options : { ...options, about: "verification email" });
    },
    async waitForCode(given) {
      const options = await scoped(given);
      return (await catcher.claim({ ...options, code: options.code ?? {} })).code as string;
    },
    async waitForLink(given) {
      const options = await scoped(given);
      return (await catcher.claim({ ...options, link: options.link ?? {} })).verificationUrl as string;
    },
    async listEmails(given) {
      const options = await scoped(given);
      // Beside an inbox the other tasks only file under runId, but on a list it would narrow.
      return catcher.list(options.inbox ? { ...options, run: given.run } : options);
    },
    async expectEmailCount(given) {
      const { count, ...options } = await scoped(given);
      return catcher.expectCount(count, options);
    },
  };
}

function nameOf(inbox: unknown): string {
  const { id, address } = Object(inbox) as Partial<Mailbox>;
  const name = typeof inbox === "string" ? inbox.trim() : (id ?? address);
  if (!name) throw new TypeError("inbox must be an address, an inbox's id, or what createInbox yielded.");
  return name;
}

function plain(inbox: Inbox): Mailbox {
  return Object.assign({}, inbox);
}

async function save(folder: string, receipt: Receipt | Expectation): Promise<void> {
  const name = `${new Date().toISOString().replaceAll(":", "")}-${receipt.verdict}-${randomUUID().slice(0, 8)}.json`;
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, name), `${JSON.stringify(receipt, null, 2)}\n`);
}
