import type { Address, AttachmentData, Checks, Message, DeliveryEventRequest, DeliveryEventResult } from "./api.js";
import type { Connection } from "./connection.js";
import { onlySignal, requireOptions } from "./errors.js";
import type { Cancellable, Claimed } from "./options.js";

const SLOW_CALL_MS = 60_000; // for a large mail, or an app that is slow to take an event

/** A whole mail. */
export class Mail implements Message {
  declare readonly id: string;
  declare readonly cursor: string;
  declare readonly receivedAt: string;
  declare readonly subject: string;
  declare readonly from: Address | null;
  declare readonly to: Address[];
  declare readonly cc: Address[];
  declare readonly envelope: Message["envelope"];
  declare readonly runIds: string[];
  declare readonly size: number;
  declare readonly snippet: string;
  declare readonly code: string | null;
  declare readonly link: string | null;
  declare readonly read: boolean;
  declare readonly tags: string[];
  declare readonly claimIds: string[];
  declare readonly headers: Message["headers"];
  declare readonly text: string;
  declare readonly html: string;
  declare readonly codes: string[];
  declare readonly links: Message["links"];
  declare readonly warnings: string[];
  declare readonly session: Message["session"];
  readonly attachments: Attachment[];
  readonly #connection: Connection;

  constructor(data: Message, connection: Connection) {
    Object.assign(this, data);
    this.attachments = data.attachments.map((attachment) => new Attachment(attachment, connection));
    this.#connection = connection;
  }

  /** The source: the bytes as they were received. */
  async raw(options: Cancellable = {}): Promise<Buffer> {
    return this.#connection.download(this.#path("raw"), { ...onlySignal(options), extraMs: SLOW_CALL_MS });
  }

  /** What is wrong with the mail, and which mail clients lack something that it uses. */
  async checks(options: Cancellable = {}): Promise<Checks> {
    return this.#connection.call("GET", this.#path("checks"), { ...onlySignal(options), extraMs: SLOW_CALL_MS });
  }

  /** Sends the app a webhook about this mail, as the provider that it came through would. */
  async providerEvent(options: DeliveryEventRequest & Cancellable): Promise<DeliveryEventResult> {
    const { signal, ...fields } = requireOptions(options, '{ type: "bounced" }');
    return this.#connection.call("POST", this.#path("events"), { fields, signal, extraMs: SLOW_CALL_MS, once: true });
  }

  #path(part: string): string {
    return `/v1/messages/${this.id}/${part}`;
  }
}

/** A mail with the receipt of its claim. */
export class ClaimedMail extends Mail {
  readonly receipt: Claimed;

  constructor(data: Message, receipt: Claimed, connection: Connection) {
    // The receipt has the code and link that the claim asked for, which may not be the mail's main ones.
    super({ ...data, code: receipt.code, link: receipt.verificationUrl }, connection);
    this.receipt = receipt;
  }
}

/** A file in a mail. */
export class Attachment implements AttachmentData {
  declare readonly filename: string;
  declare readonly contentType: string;
  declare readonly contentId: string;
  declare readonly size: number;
  declare readonly inline: boolean;
  declare readonly url: string;
  readonly #connection: Connection;

  constructor(data: AttachmentData, connection: Connection) {
    Object.assign(this, data);
    this.#connection = connection;
  }

  /** The file's content, decoded. */
  async bytes(options: Cancellable = {}): Promise<Buffer> {
    // The URL starts with the server's base path, which the connection adds itself.
    const path = this.url.slice(this.url.lastIndexOf("/v1/messages/"));
    return this.#connection.download(path, { ...onlySignal(options), extraMs: SLOW_CALL_MS });
  }
}
