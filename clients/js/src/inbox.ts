import type { Expectation, InboxData, MessageList } from "./api.js";
import { type Action, type Budget, type BudgetReceipt, runWithinBudget } from "./budget.js";
import type { Catcher } from "./catcher.js";
import { onlySignal, RefusalError } from "./errors.js";
import type { Handoffs } from "./handoffs.js";
import type { Cancellable, Claimed, ClaimOptions, ExpectOptions, ListOptions } from "./options.js";

type WithoutInbox<Options> = Omit<Options, "inbox">;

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
  claim(options: WithoutInbox<ClaimOptions> = {}): Promise<Claimed> {
    return this.#handoffs.claim(this.#scoped(options));
  }

  /** Claims a mail that holds a code, and returns the code. */
  async code(options: WithoutInbox<ClaimOptions> = {}): Promise<string> {
    const receipt = await this.claim({ ...options, code: options.code ?? {} });
    return receipt.code as string;
  }

  /** Claims a mail that holds a link, and returns its URL. */
  async link(options: WithoutInbox<ClaimOptions> = {}): Promise<string> {
    const receipt = await this.claim({ ...options, link: options.link ?? {} });
    return receipt.verificationUrl as string;
  }

  /** Lists the mail since the last trigger, without claiming it. */
  list(options: WithoutInbox<ListOptions> = {}): Promise<MessageList> {
    return this.#catcher.list({ inbox: this.id, ...options });
  }

  /** Checks that exactly `count` mails come since the last trigger, claimed ones included. */
  expectCount(count: number, options: WithoutInbox<ExpectOptions> = {}): Promise<Expectation> {
    return this.#handoffs.expectCount(count, this.#scoped(options));
  }

  /** Triggers, runs `action` and claims its mail, all within a budget. Retries where that can help. */
  within(
    budget: Budget,
    action: Action,
    options: Omit<ClaimOptions, "inbox" | "waitMs" | "attempt"> = {},
  ): Promise<BudgetReceipt> {
    const trigger = (call: Cancellable & { limitMs: number }) => this.#change("trigger", call);
    return runWithinBudget(budget, { trigger, action, handoffs: this.#handoffs, options: this.#scoped(options) });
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
      if (!(error instanceof RefusalError && ["lease_ended", "unknown_inbox"].includes(error.error))) throw error;
    }
  }

  async #change(verb: string, call: Cancellable): Promise<void> {
    const data = await this.#handoffs.connection.call<InboxData>("POST", `/v1/inboxes/${this.id}/${verb}`, call);
    Object.assign(this, data);
  }

  #scoped<Options extends { run?: string }>(options: Options): Options & { inbox: string } {
    return { inbox: this.id, ...options, run: options.run ?? this.runId ?? undefined };
  }
}
