import type { Expectation, Mailbox, MessageList } from "./api.js";
import { type Action, type Budget, type BudgetReceipt, spend } from "./budget.js";
import type { Catcher } from "./catcher.js";
import { onlySignal, RefusalError } from "./errors.js";
import type { Handoffs } from "./handoffs.js";
import type { Cancellable, Claimed, ClaimOptions, ExpectOptions, ListOptions } from "./options.js";

type Own<Options> = Omit<Options, "inbox">;

/** One test's use of an address. Get one from `Catcher.inbox`. */
export class Inbox implements Mailbox {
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

  constructor(mailbox: Mailbox, handoffs: Handoffs, catcher: Catcher) {
    Object.assign(this, mailbox);
    this.#handoffs = handoffs;
    this.#catcher = catcher;
  }

  /** Call it just before the action that sends: earlier mail no longer counts. */
  async trigger(options: Cancellable = {}): Promise<void> {
    return this.#change("trigger", onlySignal(options));
  }

  /** Waits for a mail and takes it, so that no other claim gets it. */
  claim(options: Own<ClaimOptions> = {}): Promise<Claimed> {
    return this.#handoffs.claim(this.#filed(options));
  }

  /** Claims a mail that holds a code, and gives the code. */
  async code(options: Own<ClaimOptions> = {}): Promise<string> {
    return (await this.claim({ ...options, code: options.code ?? {} })).code as string;
  }

  /** Claims a mail that holds a link, and gives its URL. */
  async link(options: Own<ClaimOptions> = {}): Promise<string> {
    return (await this.claim({ ...options, link: options.link ?? {} })).verificationUrl as string;
  }

  /** Lists the mail since the last trigger, without taking it. */
  list(options: Own<ListOptions> = {}): Promise<MessageList> {
    return this.#catcher.list({ inbox: this.id, ...options });
  }

  /** Checks that exactly `count` mails come since the last trigger, claimed ones included. */
  expectCount(count: number, options: Own<ExpectOptions> = {}): Promise<Expectation> {
    return this.#handoffs.expectCount(count, this.#filed(options));
  }

  /** Triggers, runs `action` and claims its mail, all within a budget; acts again where that can help. */
  within(budget: Budget, action: Action, options: Omit<ClaimOptions, "inbox" | "waitMs" | "attempt"> = {}): Promise<BudgetReceipt> {
    const trigger = (call: Cancellable & { limitMs: number }) => this.#change("trigger", call);
    return spend(budget, { trigger, action, handoffs: this.#handoffs, options: this.#filed(options) });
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
    Object.assign(this, await this.#handoffs.connection.call<Mailbox>("POST", `/v1/inboxes/${this.id}/${verb}`, call));
  }

  #filed<Options extends { run?: string }>(options: Options): Options & { inbox: string } {
    return { inbox: this.id, ...options, run: options.run ?? this.runId ?? undefined };
  }
}
