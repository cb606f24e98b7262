import type { Expectation, Receipt } from "./api.js";
import type { Cancellable } from "./options.js";

/** catcher answered, and the mail is not as the test wanted it. The message is safe in a CI log. */
export class HandoffError extends Error {
  override readonly name = "HandoffError";
  readonly verdict: (Receipt | Expectation)["verdict"];
  // Private, because test runners print an error's own fields, and receipts hold codes and addresses.
  readonly #receipt: Receipt | Expectation;
  readonly #attempts: Receipt[];

  constructor(message: string, receipt: Receipt | Expectation, attempts: Receipt[] = []) {
    super(message);
    this.verdict = receipt.verdict;
    this.#receipt = receipt;
    this.#attempts = attempts;
  }

  /** The whole answer, not redacted: a claim's receipt, or the outcome of `expectCount`. */
  get receipt(): Receipt | Expectation {
    return this.#receipt;
  }

  /** The receipt of each attempt of a failure budget. */
  get attempts(): Receipt[] {
    return this.#attempts;
  }
}

/** No catcher answered, so nothing is known about the mail. */
export class UnreachableError extends Error {
  override readonly name = "UnreachableError";

  constructor(
    readonly url: string,
    why: string,
  ) {
    super(`catcher is unreachable at ${url}: ${why}. Check that it runs, and CATCHER_URL.`);
  }
}

/** catcher refused the request itself: an unknown option, a wrong password, an address that is leased. */
export class RefusalError extends Error {
  override readonly name = "RefusalError";

  constructor(
    readonly status: number,
    /** The API's stable name for the cause, such as `no_boundary`. */
    readonly error: string,
    readonly detail: string,
  ) {
    super(`catcher refused the request (${status} ${error}): ${detail}`);
  }
}

/** Whether catcher refused a call because its inbox was released or has expired. */
export function isEnded(error: unknown): boolean {
  return error instanceof RefusalError && error.error === "lease_ended";
}

/** For calls whose one option is a signal. */
export function onlySignal(options: Cancellable): Cancellable {
  refuseUnknown("This call", options, ["signal"]);
  return options;
}

/** Refuses options that would otherwise be silently ignored. */
export function refuseUnknown(owner: string, options: object, known: string[]): void {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) throw new TypeError(`${owner} has no option "${unknown}"; it takes ${known.join(", ")}.`);
}

/** Refuses a bare value where options belong. Spread into an object, a number or RegExp would be silently ignored. */
export function requireOptions<Options>(given: Options, example: string): Options {
  if (Object.prototype.toString.call(given) === "[object Object]") return given;
  throw new TypeError(`This call takes an object of options, such as ${example}.`);
}
