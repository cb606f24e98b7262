import type { Expectation, Receipt } from "./api.js";
import type { Connection } from "./connection.js";
import { claimFailure, countFailure, redacted } from "./failures.js";
import type { CatcherOptions, Claimed, ClaimOptions, ExpectOptions, StepContext } from "./options.js";
import { anySignal } from "./signals.js";

const DEFAULT_WAIT_MS = 30_000;
const DEFAULT_SETTLE_MS = 2000;

export function isClaimed(receipt: Receipt): receipt is Claimed {
  return receipt.verdict === "claimed";
}

/** Names what a claim asks for, such as `a code in the mail "Sign in"`. */
export function describeClaim({ code, link, about, subject }: ClaimOptions): string {
  const topic = about ?? subject;
  const mail = typeof topic === "string" ? `the mail "${topic}"` : "a mail";
  if (code) return `a code in ${mail}`;
  return link ? `a link in ${mail}` : mail;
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

  /** Runs a wait as a step of the test runner, if there is one. `wait` gets the options with the step's context. */
  step<Options extends StepContext, T>(
    title: string,
    options: Options,
    wait: (options: Options) => Promise<T>,
  ): Promise<T> {
    if (!this.#options.step) return wait(options);
    return this.#options.step(title, (context) =>
      wait({
        ...options,
        test: options.test ?? context.test,
        attempt: options.attempt ?? context.attempt,
        signal: anySignal([options.signal, context.signal]),
      }),
    );
  }

  /** Returns the receipt, whatever its verdict. */
  async attempt({ signal, ...options }: ClaimOptions, limitMs?: number): Promise<Receipt> {
    const fields = {
      ...options,
      ...this.#filing(options),
      waitMs: this.limitWait(options.waitMs ?? DEFAULT_WAIT_MS),
      redacted: true,
    };
    const receipt = await this.connection.call<Receipt>("POST", "/v1/claims", { fields, signal, limitMs });
    await this.#options.onReceipt?.(redacted(receipt));
    return receipt;
  }

  claim(options: ClaimOptions): Promise<Claimed> {
    return this.step(`wait for ${describeClaim(options)}`, options, async (options) => {
      const receipt = await this.attempt(options);
      if (!isClaimed(receipt)) throw claimFailure(receipt);
      return receipt;
    });
  }

  expectCount(count: number, options: ExpectOptions): Promise<Expectation> {
    if (typeof count !== "number") {
      throw new TypeError("expectCount takes the count first, such as expectCount(0, { waitMs: 2000 }).");
    }
    return this.step(`expect ${count} mail(s)`, options, (options) => this.#expect(count, options));
  }

  async #expect(count: number, { signal, ...options }: ExpectOptions): Promise<Expectation> {
    const extraMs = count === 0 ? 0 : (options.settleMs ?? DEFAULT_SETTLE_MS);
    // A shorter watch for no mail would prove less than the test asked, and still pass.
    const waitMs = count === 0 ? options.waitMs : this.limitWait(options.waitMs ?? DEFAULT_WAIT_MS, extraMs);
    const fields = { ...options, ...this.#filing(options), count, waitMs };
    const outcome = await this.connection.call<Expectation>("POST", "/v1/expectations", { fields, extraMs, signal });
    await this.#options.onReceipt?.(outcome);
    if (outcome.verdict !== "met") throw countFailure(outcome, { ...fields, url: this.connection.url });
    return outcome;
  }

  /** The run, test and attempt that a result is filed under. */
  #filing({ inbox, run, test, attempt }: ClaimOptions | ExpectOptions) {
    return {
      // Without an inbox, the client's run would narrow the filter.
      run: run ?? (inbox ? this.#options.run : undefined),
      test: test ?? this.#options.test,
      attempt: attempt ?? this.#options.attempt,
    };
  }
}
