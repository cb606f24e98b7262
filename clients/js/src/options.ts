import type { ClaimRequest, CodeSpec, Expectation, ExpectRequest, LinkSpec, ListRequest, MailboxRequest, Receipt } from "./api.js";

export interface Cancellable {
  /** Ends the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface CatcherOptions extends Cancellable {
  /** May hold credentials and a base path. `CATCHER_URL` unless told, else http://127.0.0.1:8025. */
  url?: string | URL;
  /** The run that inboxes and their receipts are filed under. `CATCHER_RUN` unless told. */
  run?: string;
  /** Copied into each receipt. */
  test?: string;
  attempt?: number;
  /** Gets a redacted copy of every receipt, passed or failed. */
  onReceipt?: (redacted: Receipt | Expectation) => void | Promise<void>;
  /** The longest that a wait which begins now may last, for a test runner with a timeout of its own. */
  timeLeftMs?: () => number;
}

type Patterned<T, Key extends keyof T> = Omit<T, Key> & { [K in Key]?: string | RegExp };

type Options<T extends { subjectRegex?: string }> = Omit<Patterned<T, "subjectRegex">, "since"> &
  Cancellable & { since?: string | Date | number };

export type InboxOptions = MailboxRequest & Cancellable;
export type ListOptions = Options<ListRequest>;
export type ExpectOptions = Options<Omit<ExpectRequest, "count">>;
export type ClaimOptions = Options<Omit<ClaimRequest, "code" | "link" | "redacted">> & {
  /** Only mail that holds such a code matches; `{}` is any. */
  code?: Patterned<CodeSpec, "pattern">;
  /** Only mail that holds such a link matches; `{}` is any. */
  link?: Patterned<LinkSpec, "urlRegex">;
};

/** The receipt of a claim that got its mail. */
export interface Claimed extends Receipt {
  verdict: "claimed";
  claimId: string;
  messageId: string;
  subject: string;
  receivedAt: string;
}
