import type {
  ClaimRequest,
  CodeSpec,
  Expectation,
  ExpectRequest,
  FaultRequest,
  LinkSpec,
  ListRequest,
  InboxRequest,
  Receipt,
} from "./api.js";

export interface Cancellable {
  /** Ends the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface CatcherOptions extends Cancellable {
  /** May hold credentials and a base path. `CATCHER_URL` by default, else http://127.0.0.1:8025. */
  url?: string | URL;
  /** The run that inboxes and their receipts belong to. `CATCHER_RUN` by default, else an ID for this CI job. */
  run?: string;
  /** Copied into each receipt. */
  test?: string;
  attempt?: number;
  /** Gets every receipt, passed or failed, without the mail's codes, passwords, link paths and queries. */
  onReceipt?: (redacted: Receipt | Expectation) => void | Promise<void>;
  /** The longest that a wait which begins now may last, for a test runner with a timeout of its own. */
  timeLeftMs?: () => number;
  /** Runs each claim, expectation and failure budget, so that a test runner can show it as a step. */
  step?: <T>(title: string, wait: (context: StepContext) => Promise<T>) => Promise<T>;
}

/** What a test runner knows about the test that waits. It applies to this wait only. */
export interface StepContext extends Cancellable {
  test?: string;
  attempt?: number;
}

type WithRegExp<T, Key extends keyof T> = Omit<T, Key> & { [K in Key]?: string | RegExp };

type Options<T extends { subjectRegex?: string }> = Omit<WithRegExp<T, "subjectRegex">, "since"> &
  Cancellable & { since?: string | Date | number };

export type InboxOptions = InboxRequest & Cancellable;
export type FaultOptions = FaultRequest & Cancellable;
export type ListOptions = Options<ListRequest>;
export type ExpectOptions = Options<Omit<ExpectRequest, "count">>;
export type ClaimOptions = Options<Omit<ClaimRequest, "code" | "link" | "redacted">> & {
  /** Only mail that holds such a code matches; `{}` is any. */
  code?: WithRegExp<CodeSpec, "pattern">;
  /** Only mail that holds such a link matches; `{}` is any. */
  link?: WithRegExp<LinkSpec, "urlRegex">;
};

/** The receipt of a claim that got its mail. */
export interface Claimed extends Receipt {
  verdict: "claimed";
  claimId: string;
  messageId: string;
  subject: string;
  receivedAt: string;
}
