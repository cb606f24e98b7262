import type { Cursor, Expectation, InboxData, Message, MessageList } from "./api.js";
import { Connection } from "./connection.js";
import { onlySignal, refuseUnknown } from "./errors.js";
import { Handoffs } from "./handoffs.js";
import { Inbox } from "./inbox.js";
import type {
  Cancellable,
  CatcherOptions,
  Claimed,
  ClaimOptions,
  ExpectOptions,
  InboxOptions,
  ListOptions,
} from "./options.js";
import { runFromEnvironment } from "./run.js";

/** A client of one catcher. It holds nothing that needs closing. */
export class Catcher {
  /** Where catcher is, without credentials. */
  readonly url: string;
  readonly run: string | undefined;
  readonly #connection: Connection;
  readonly #handoffs: Handoffs;

  constructor(urlOrOptions: CatcherOptions | string | URL = {}) {
    const options =
      typeof urlOrOptions === "string" || urlOrOptions instanceof URL ? { url: urlOrOptions } : urlOrOptions;
    refuseUnknown("Catcher", options, ["url", "run", "test", "attempt", "onReceipt", "timeLeftMs", "signal"]);
    const url = options.url || process.env.CATCHER_URL || "http://127.0.0.1:8025";
    this.#connection = new Connection(String(url), options.signal);
    this.url = this.#connection.url;
    this.run = (options.run ?? runFromEnvironment(process.env))?.trim() || undefined;
    this.#handoffs = new Handoffs(this.#connection, { ...options, run: this.run });
  }

  /** Makes an inbox with a new address or, given `address`, leases that one. */
  async inbox({ signal, ...options }: InboxOptions = {}): Promise<Inbox> {
    const waitMs = options.waitMs && this.#handoffs.limitWait(options.waitMs);
    const fields = { ...options, run: options.run ?? this.run, waitMs };
    const data = await this.#connection.call<InboxData>("POST", "/v1/inboxes", { fields, signal });
    return new Inbox(data, this.#handoffs, this);
  }

  /** Finds an inbox that was made elsewhere, by its ID or address. */
  async findInbox(name: string, options: Cancellable = {}): Promise<Inbox> {
    const path = `/v1/inboxes/${encodeURIComponent(name)}`;
    const data = await this.#connection.call<InboxData>("GET", path, onlySignal(options));
    return new Inbox(data, this.#handoffs, this);
  }

  /** Waits for a mail and claims it. The filter needs a boundary: `inbox`, `run`, `after` or `since`. */
  claim(options: ClaimOptions): Promise<Claimed> {
    return this.#handoffs.claim(options);
  }

  /** Checks that exactly `count` mails come. The filter needs a boundary. */
  expectCount(count: number, options: ExpectOptions): Promise<Expectation> {
    return this.#handoffs.expectCount(count, options);
  }

  /** Lists mail without claiming it: newest first or, with `after`, oldest first. */
  async list({ signal, ...options }: ListOptions = {}): Promise<MessageList> {
    const fields = { ...options, waitMs: options.waitMs && this.#handoffs.limitWait(options.waitMs) };
    return this.#connection.call("GET", "/v1/messages", { fields, signal });
  }

  /** Gets a whole mail: headers, bodies, attachments, and all its codes and links. */
  async message(id: string, options: Cancellable = {}): Promise<Message> {
    return this.#connection.call("GET", `/v1/messages/${encodeURIComponent(id)}`, onlySignal(options));
  }

  /** Gets the current cursor, for `after`, and the server's clock. */
  async cursor(options: Cancellable = {}): Promise<Cursor> {
    return this.#connection.call("GET", "/v1/cursor", onlySignal(options));
  }
}
