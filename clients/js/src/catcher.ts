import type { Cursor, Expectation, FaultRule, InboxData, Message, MessageList, Provider } from "./api.js";
import { Connection } from "./connection.js";
import { onlySignal, refuseUnknown, requireOptions } from "./errors.js";
import { Handoffs } from "./handoffs.js";
import { Inbox } from "./inbox.js";
import { Leases } from "./leases.js";
import { Mail } from "./mail.js";
import type {
  Cancellable,
  CatcherOptions,
  Claimed,
  ClaimOptions,
  ExpectOptions,
  FaultOptions,
  InboxOptions,
  ListOptions,
} from "./options.js";
import { runFromEnvironment } from "./run.js";

const MAX_QUIET_MS = 60_000; // the previous holder's quiet time, which a lease waits out on top of waitMs

/** A client of one catcher. It holds nothing that needs closing. */
export class Catcher {
  /** Where catcher is, without credentials. */
  readonly url: string;
  readonly run: string | undefined;
  readonly #connection: Connection;
  readonly #handoffs: Handoffs;
  readonly #leases = new Leases();

  constructor(urlOrOptions: CatcherOptions | string | URL = {}) {
    const options =
      typeof urlOrOptions === "string" || urlOrOptions instanceof URL ? { url: urlOrOptions } : urlOrOptions;
    refuseUnknown("Catcher", options, ["url", "run", "test", "attempt", "onReceipt", "timeLeftMs", "step", "signal"]);
    const url = options.url || process.env.CATCHER_URL || "http://127.0.0.1:8025";
    this.#connection = new Connection(String(url), options.signal);
    this.url = this.#connection.url;
    this.run = (options.run ?? runFromEnvironment(process.env))?.trim() || undefined;
    this.#handoffs = new Handoffs(this.#connection, { ...options, run: this.run });
  }

  /** Makes an inbox with a new address or, given `address`, leases that one. */
  async inbox(given: InboxOptions = {}): Promise<Inbox> {
    const { signal, ...options } = requireOptions(given, '{ address: "admin@example.com" }');
    const waitMs = options.waitMs && this.#handoffs.limitWait(options.waitMs);
    const data = await this.#connection.call<InboxData>("POST", "/v1/inboxes", {
      fields: { ...options, run: options.run ?? this.run, waitMs },
      extraMs: options.address ? MAX_QUIET_MS : 0,
      signal,
    });
    if (options.address) this.#leases.add(data);
    return new Inbox(data, this.#handoffs, this);
  }

  /** Finds an inbox that was made elsewhere, by its ID or address. */
  async findInbox(name: string, options: Cancellable = {}): Promise<Inbox> {
    const path = `/v1/inboxes/${encodeURIComponent(this.#leases.resolve(name))}`;
    const data = await this.#connection.call<InboxData>("GET", path, onlySignal(options));
    return new Inbox(data, this.#handoffs, this);
  }

  /** Waits for a mail and claims it. The filter needs a boundary: `inbox`, `run`, `after` or `since`. */
  async claim(options: ClaimOptions): Promise<Claimed> {
    return await this.#handoffs.claim(this.#withInboxId(options));
  }

  /** Checks that exactly `count` mails come. The filter needs a boundary. */
  async expectCount(count: number, options: ExpectOptions): Promise<Expectation> {
    return await this.#handoffs.expectCount(count, this.#withInboxId(options));
  }

  /** Lists mail without claiming it: newest first or, with `after`, oldest first. */
  async list(given: ListOptions = {}): Promise<MessageList> {
    const { signal, ...options } = this.#withInboxId(given);
    const fields = { ...options, waitMs: options.waitMs && this.#handoffs.limitWait(options.waitMs) };
    return this.#connection.call("GET", "/v1/messages", { fields, signal });
  }

  /** Gets a whole mail by its ID, and claims nothing. */
  async message(id: string, options: Cancellable = {}): Promise<Mail> {
    if (typeof id !== "string") {
      throw new TypeError("catcher.message takes a mail's ID. To wait for a mail, use inbox.message(options).");
    }
    const path = `/v1/messages/${encodeURIComponent(id)}`;
    return new Mail(await this.#connection.call<Message>("GET", path, onlySignal(options)), this.#connection);
  }

  /** Makes sending fail or stall for an `inbox`, a `run` or an address in `to`. */
  async fault(given: FaultOptions): Promise<FaultRule> {
    const { signal, ...fields } = this.#withInboxId(given);
    return this.#connection.call("POST", "/v1/faults", { fields, signal, once: true });
  }

  /** Ends a fault before it ends by itself. */
  async removeFault(id: string, options: Cancellable = {}): Promise<void> {
    await this.#connection.call("DELETE", `/v1/faults/${encodeURIComponent(id)}`, onlySignal(options));
  }

  /** Lists the provider APIs, each with its URL and the key with which an app verifies its events. */
  async providers(options: Cancellable = {}): Promise<Provider[]> {
    const list = await this.#connection.call<{ providers: Provider[] }>("GET", "/v1/providers", onlySignal(options));
    return list.providers;
  }

  /** Gets the current cursor, for `after`, and the server's clock. */
  async cursor(options: Cancellable = {}): Promise<Cursor> {
    return this.#connection.call("GET", "/v1/cursor", onlySignal(options));
  }

  #withInboxId<Options extends { inbox?: string }>(options: Options): Options {
    const { inbox } = requireOptions(options, "{ inbox: inbox.id }");
    refuseUnsetRecipient(options);
    return { ...options, inbox: this.#leases.resolve(inbox) };
  }
}

/** `{ to: process.env.UNSET }` would otherwise select every test's mail. */
function refuseUnsetRecipient(options: { inbox?: string | null; to?: string | null }): void {
  const given = (["inbox", "to"] as const).filter((name) => name in options);
  const [first] = given;
  if (first && given.every((name) => options[name] === undefined || options[name] === null)) {
    throw new TypeError(`The option "${first}" is ${String(options[first])}. Give it a value, or leave it out.`);
  }
}
