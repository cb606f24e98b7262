import type { Expectation, Receipt } from "./api.js";
import type { Connection } from "./connection.js";
import { claimFailure, countFailure, redacted } from "./failures.js";
import type { CatcherOptions, Claimed, ClaimOptions, ExpectOptions } from "./options.js";

const DEFAULT_WAIT_MS = 30_000;
const DEFAULT_SETTLE_MS = 2000;

export function isClaimed(receipt: Receipt): receipt is Claimed {
  return receipt.verdict === "claimed";
}

/** Makes claims and expectations on behalf of one test. */
export class Handoffs {
  readonly #options: CatcherOptions;

  constructor(
    readonly connection: Connection,
    options: CatcherOptions,
  ) {
    this.#options = options;
  }

  get signal(): AbortSignal | undefined {
    return this.#options.signal;
  }

  /** Shortens a wait to the time that the test has left. A value that is not a number is left to be refused later. */
  limitWait(ms: number, spareMs = 0): number {
    const leftMs = this.#options.timeLeftMs?.() ?? Infinity;
    return Number.isFinite(ms) ? Math.min(ms, Math.max(0, Math.floor(leftMs - spareMs))) : ms;
  }

  /** Returns the receipt, whatever its verdict. */
  async attempt({ signal, ...options }: ClaimOptions, limitMs?: number): Promise<Receipt> {
    const fields = {
      ...options,
      run: this.#runFor(options),
      test: options.test ?? this.#options.test,
      attempt: options.attempt ?? this.#options.attempt,
      waitMs: this.limitWait(options.waitMs ?? DEFAULT_WAIT_MS),
      redacted: true,
    };
    const receipt = await this.connection.call<Receipt>("POST", "/v1/claims", { fields, signal, limitMs });
    await this.#options.onReceipt?.(redacted(receipt));
    return receipt;
  }

  async claim(options: ClaimOptions): Promise<Claimed> {
    const receipt = await this.attempt(options);
    if (!isClaimed(receipt)) throw claimFailure(receipt);
    return receipt;
  }

  async expectCount(count: number, { signal, ...options }: ExpectOptions): Promise<Expectation> {
    const extraMs = count === 0 ? 0 : (options.settleMs ?? DEFAULT_SETTLE_MS);
    // A shorter watch for no mail would prove less than the test asked, and still pass.
    const waitMs = count === 0 ? options.waitMs : this.limitWait(options.waitMs ?? DEFAULT_WAIT_MS, extraMs);
    const fields = { ...options, run: this.#runFor(options), count, waitMs };
    const outcome = await this.connection.call<Expectation>("POST", "/v1/expectations", { fields, extraMs, signal });
    await this.#options.onReceipt?.(outcome);
    if (outcome.verdict !== "met") throw countFailure(outcome, { ...fields, url: this.connection.url });
    return outcome;
  }

  /** The client's run is added only to a filter with an inbox. Without one, it would narrow the filter. */
  #runFor({ inbox, run }: { inbox?: string; run?: string }): string | undefined {
    return run ?? (inbox ? this.#options.run : undefined);
  }
}
