// The JSON API's shapes, under their names in /openapi.json. A test checks that the two agree.

export interface Filter {
  /** Mail for this inbox (its id or address) that came after the inbox's cursor. */
  inbox?: string;
  /** Mail that carries this run's marker. With `inbox`, a claim only adds its receipt to this run. */
  run?: string;
  /** An envelope recipient equals this address, or is at `*@domain`. */
  to?: string;
  /** The From header or the envelope sender includes this. */
  from?: string;
  /** The subject includes this. */
  subject?: string;
  /** The subject matches this RE2 pattern. */
  subjectRegex?: string;
  /** The text of either body includes this. */
  bodyIncludes?: string;
  /** An attachment's name includes this. */
  attachment?: string;
  /** `Name` exists, or `Name: value` equals. */
  header?: string;
  /** A plain description, such as "password reset email". */
  about?: string;
  /** A search, in the syntax of the inspector's search box. */
  q?: string;
  /** Mail that came after this cursor. */
  after?: string;
  /** Mail that came at or after this time, by the server's clock. */
  since?: string;
}

export interface CodeSpec {
  length?: number;
  /** An RE2 pattern; its first group, if it has one, is the code. */
  pattern?: string;
}

export interface LinkSpec {
  text?: string;
  urlIncludes?: string;
  urlRegex?: string;
  host?: string;
}

export interface ClaimRequest extends Filter {
  /** How long to wait: 30,000 by default; 0 looks once. */
  waitMs?: number;
  pick?: "oldest" | "newest";
  /** Pick only once this many mails match, claimed ones included. */
  minCount?: number;
  /** Only mail that holds such a code matches; `{}` is any. */
  code?: CodeSpec;
  /** Only mail that holds such a link matches; `{}` is any. */
  link?: LinkSpec;
  test?: string;
  attempt?: number;
  /** Add a few words of each observed mail to a failure's receipt. */
  preview?: boolean;
  redacted?: boolean;
}

export type Verdict = "claimed" | "delivery_in_progress" | "smtp_rejected" | Observed["reason"];

/** The answer to a claim. */
export interface Receipt {
  verdict: Verdict;
  /** Whether waiting longer or sending again can help. */
  retryable: boolean;
  explanation: string;
  runId: string | null;
  runUrl: string | null;
  test: string | null;
  attempt: number | null;
  inbox: string | null;
  inboxId: string | null;
  filter: Filter;
  createdAt: string;
  triggeredAt: string | null;
  /** The mail's Date header, by the app's clock. */
  queuedAt: string | null;
  receivedAt: string | null;
  observedAt: string;
  elapsedMs: number;
  /** How long the claim was allowed to wait. */
  waitMs: number;
  releasedAt: string | null;
  claimId: string | null;
  messageId: string | null;
  subject: string | null;
  matchReason: string | null;
  /** Other unclaimed mail that matched. */
  alsoMatched: string[];
  code: string | null;
  verificationUrl: string | null;
  /** How many mails came after the boundary, to anyone. */
  inWindow: number;
  /** Near misses. */
  observed: Observed[];
  /** This receipt without the mail's codes, passwords, link paths and queries. */
  redacted?: Receipt;
}

export interface Observed {
  messageId: string;
  subject: string;
  receivedAt: string;
  reason:
    | "extraction_failed"
    | "already_claimed"
    | "deleted"
    | "filter_mismatch"
    | "wrong_recipient"
    | "stale"
    | "no_delivery";
  detail: string;
  codesFound: string[];
  preview?: string;
}

export interface ExpectRequest extends Filter {
  count: number;
  /** How long to wait for them: 30,000 by default. A count of 0 must state it. */
  waitMs?: number;
  /** How long to wait after that for one too many: 2,000 by default. */
  settleMs?: number;
  test?: string;
  attempt?: number;
}

export interface Expectation {
  verdict: "met" | "too_many" | "too_few" | "smtp_rejected" | "delivery_in_progress" | "deleted";
  explanation: string;
  count: number;
  messageIds: string[];
}

export interface InboxRequest {
  run?: string;
  /** A name for people; a generated address starts with its first words. */
  label?: string;
  /** Lease this address instead of generating one. */
  address?: string;
  /** How long a lease lasts without use: 10 minutes by default. */
  ttlMs?: number;
  /** How long to queue while another holds the address. */
  waitMs?: number;
  /** How long the address stays closed if the lease ends before a claim has passed: 5,000 by default. */
  quietMs?: number;
  /** Generate the address at this domain. */
  domain?: string;
}

/** The schema `Inbox`. That name belongs to the class, which adds methods to these fields. */
export interface InboxData {
  id: string;
  address: string;
  runId: string | null;
  label: string | null;
  cursor: string;
  createdAt: string;
  triggeredAt: string | null;
  expiresAt: string | null;
}

export interface Cursor {
  cursor: string;
  /** The server's clock. */
  now: string;
}

export interface ListRequest extends Filter {
  limit?: number;
  before?: string;
  /** How long to wait while no mail matches. */
  waitMs?: number;
}

export interface MessageList {
  messages: ListedMessage[];
  /** Pass as `after` to get later mail, without gap or repeat. */
  cursor: string;
}

export interface Address {
  name: string;
  address: string;
}

export interface ListedMessage {
  id: string;
  cursor: string;
  receivedAt: string;
  subject: string;
  from: Address | null;
  to: Address[];
  cc: Address[];
  envelope: { from: string; to: string[] };
  runIds: string[];
  size: number;
  snippet: string;
  code: string | null;
  link: string | null;
  read: boolean;
  tags: string[];
  claimIds: string[];
}

export interface Message extends ListedMessage {
  headers: { name: string; value: string }[];
  text: string;
  html: string;
  attachments: AttachmentData[];
  codes: string[];
  links: { url: string; text: string }[];
  warnings: string[];
  /** How the mail was sent. */
  session: Session;
}

/** The schema `Attachment`. That name belongs to the class, which adds `bytes`. */
export interface AttachmentData {
  filename: string;
  contentType: string;
  contentId: string;
  size: number;
  inline: boolean;
  url: string;
}

/** How a mail reached catcher. */
export interface Session {
  via: "smtp" | "http";
  protocol: "smtp" | "import" | "ses" | "sendgrid" | "postmark" | "mailgun" | "resend";
  /** The ID in the provider's answer to the app. Empty for smtp and import. */
  providerMessageId: string;
  remote: string;
  helo: string;
  user: string;
  tls: string;
  transcript: string;
}

export interface Checks {
  /** Errors first, then warnings, then the rest. */
  findings: Finding[];
  clientSupport: ClientSupport;
}

export interface Finding {
  /** A stable name, such as unrendered_template. */
  rule: string;
  severity: "error" | "warning" | "info";
  where: string;
  detail: string;
}

/** How well mail clients support the HTML and CSS that a mail uses. */
export interface ClientSupport {
  dataDate: string;
  clients: { name: string; family: string; mostUsed: boolean; supported: number; partial: number; unsupported: number }[];
  features: {
    name: string;
    url: string;
    line: number;
    uses: number;
    harmless: boolean;
    unsupported: string[];
    partial: string[];
    notes: { text: string; clients: string[] }[];
  }[];
}

export interface FaultRequest {
  inbox?: string;
  run?: string;
  /** An address, or `*@domain`. */
  to?: string;
  /** Refuse with this SMTP code, from 400 to 599. */
  reply?: number;
  /** Hang up without a reply. */
  drop?: boolean;
  /** Wait this long first. Alone, it delays the mail and then accepts it. */
  delayMs?: number;
  /** How many deliveries it applies to: all by default. */
  times?: number;
  /** How long the fault lasts: 10 minutes by default. */
  ttlMs?: number;
}

export interface FaultRule extends FaultRequest {
  id: string;
  hits: number;
  createdAt: string;
  expiresAt: string;
}

export interface Provider {
  name: "ses" | "sendgrid" | "postmark" | "mailgun" | "resend";
  /** The base URL for its SDK. Null if no port serves the providers. */
  url: string | null;
  /** Where the app takes this provider's webhooks. */
  eventsUrl: string | null;
  /** What the app checks an event's signature with. */
  verificationKey: string | null;
}

export interface DeliveryEventRequest {
  type: "delivered" | "bounced" | "complained";
  /** One of the mail's recipients: the first by default. */
  recipient?: string;
}

export interface DeliveryEventResult {
  /** The HTTP status with which the app answered. */
  status: number;
}
