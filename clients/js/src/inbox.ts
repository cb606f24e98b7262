import type { Expectation, FaultRule, InboxData, MessageList } from "./api.js";
import { type Action, type Budget, type BudgetReceipt, runWithinBudget } from "./budget.js";
import type { Catcher } from "./catcher.js";
import { isEnded, onlySignal, RefusalError, requireOptions } from "./errors.js";
import type { Handoffs } from "./handoffs.js";
import { ClaimedMail } from "./mail.js";
import type { Cancellable, Claimed, ClaimOptions, ExpectOptions, FaultOptions, ListOptions } from "./options.js";

type WithoutInbox<Options> = Omit<Options, "inbox">;

const FILTER_EXAMPLE = '{ subject: "Welcome" }';

/** One test's use of an address. Get one from `Catcher.inbox`. */
export class Inbox implements InboxData {
  declare readonly id: string;
  declare readonly address: string;
  declare readonly runId: string | null;
  declare readonly label: string | null;
  declare readonly cursor: string;
  declare readonly createdAt: string;
  declare readonly triggeredAt: string | null;
  declare readonly expiresAt: string | null;
  readonly #handoffs: Handoffs;
  readonly #catcher: Catcher;

  constructor(data: InboxData, handoffs: Handoffs, catcher: Catcher) {
    Object.assign(this, data);
    this.#handoffs = handoffs;
    this.#catcher = catcher;
  }

  /** Call it just before the action that sends: earlier mail no longer counts. */
  async trigger(options: Cancellable = {}): Promise<void> {
    return this.#change("trigger", onlySignal(options));
  }

  /** Waits for a mail and claims it, so that no other claim gets it. */
  async claim(options: WithoutInbox<ClaimOptions> = {}): Promise<Claimed> {
    return await this.#handoffs.claim(this.#scoped(options));
  }

  /** Claims a mail, and returns all of it. */
  async message(options: WithoutInbox<ClaimOptions> = {}): Promise<ClaimedMail> {
    const receipt = await this.claim(options);
    const mail = await this.#catcher.message(receipt.messageId, { signal: options.signal });
    return new ClaimedMail(mail, receipt, this.#handoffs.connection);
  }

  /** Claims a mail that holds a code, and returns the code. */
  async code(options: WithoutInbox<ClaimOptions> = {}): Promise<string> {
    requireOptions(options, "{ code: { length: 6 } }");
    const receipt = await this.claim({ ...options, code: options.code ?? {} });
    return receipt.code as string;
  }

  /** Claims a mail that holds a link, and returns its URL. */
  async link(options: WithoutInbox<ClaimOptions> = {}): Promise<string> {
    requireOptions(options, '{ link: { text: "Confirm" } }');
    const receipt = await this.claim({ ...options, link: options.link ?? {} });
    return receipt.verificationUrl as string;
  }

  /** Lists the mail since the last trigger, without claiming it. */
  async list(options: WithoutInbox<ListOptions> = {}): Promise<MessageList> {
    return this.#catcher.list({ ...requireOptions(options, FILTER_EXAMPLE), inbox: this.id });
  }

  /** Checks that exactly `count` mails come since the last trigger, claimed ones included. */
  async expectCount(count: number, options: WithoutInbox<ExpectOptions> = {}): Promise<Expectation> {
    return await this.#handoffs.expectCount(count, this.#scoped(options));
  }

  /** Triggers, runs `action` and claims its mail, all within a budget. Retries where that can help. */
  async within(
    budget: Budget,
    action: Action,
    options: Omit<ClaimOptions, "inbox" | "waitMs" | "attempt"> = {},
  ): Promise<BudgetReceipt> {
    const trigger = (call: Cancellable & { limitMs: number }) => this.#change("trigger", call);
    return await runWithinBudget(budget, { trigger, action, handoffs: this.#handoffs, options: this.#scoped(options) });
  }

  /** Makes sending to this inbox fail or stall. The fault ends with the inbox, if not sooner. */
  async fault(options: Omit<FaultOptions, "inbox" | "run" | "to">): Promise<FaultRule> {
    return this.#catcher.fault({ ...requireOptions(options, "{ reply: 451, times: 1 }"), inbox: this.id });
  }

  /** Keeps a lease for another `ttlMs`. */
  async renew(options: Cancellable = {}): Promise<void> {
    return this.#change("renew", onlySignal(options));
  }

  /** Ends the inbox and frees its address, unless that has happened already. Its mail stays. */
  async release(options: Cancellable = {}): Promise<void> {
    try {
      await this.#handoffs.connection.call("DELETE", `/v1/inboxes/${this.id}`, onlySignal(options));
    } catch (error) {
      const isDeleted = error instanceof RefusalError && error.error === "unknown_inbox";
      if (!isEnded(error) && !isDeleted) throw error;
    }
  }

  async #change(verb: string, call: Cancellable): Promise<void> {
    const data = await this.#handoffs.connection.call<InboxData>("POST", `/v1/inboxes/${this.id}/${verb}`, call);
    Object.assign(this, data);
  }

  #scoped<Options extends { run?: string }>(options: Options): Options & { inbox: string } {
    requireOptions(options, FILTER_EXAMPLE);
    return { ...options, inbox: this.id, run: options.run ?? this.runId ?? undefined };
  }
}
