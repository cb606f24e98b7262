import type { Receipt } from "./api.js";
import { MAX_WAIT_MS } from "./connection.js";
import { refuseUnknown } from "./errors.js";
import { claimFailure } from "./failures.js";
import { type Handoffs, isClaimed } from "./handoffs.js";
import type { Cancellable, Claimed, ClaimOptions } from "./options.js";
import { until, withLimit } from "./signals.js";

export interface Budget {
  /** For all triggers, actions and waits together. */
  totalMs: number;
  /** How often the action may run: 1 unless told. */
  maxAttempts?: number;
  /** How long a repeated attempt that has a mail waits for those of the other attempts: the rest of its share unless told. */
  settleMs?: number;
}

export interface Attempt {
  /** From 1. */
  attempt: number;
  /** Aborts if the budget ends, or the call is cancelled, while the action runs. */
  signal: AbortSignal;
}

/** Makes the app send. */
export type Action = (attempt: Attempt) => unknown;

export interface BudgetReceipt extends Claimed {
  /** The receipt of each attempt. */
  attempts: Receipt[];
  /** The action ran more than once, and nothing in a mail proves which run sent it. */
  mayBeLate: boolean;
  /** Older mails that came during the last attempt. They are claimed too, so that no later step gets one. */
  lateMessageIds: string[];
}

interface Work {
  trigger: (call: Cancellable & { limitMs: number }) => Promise<void>;
  action: Action;
  handoffs: Handoffs;
  options: ClaimOptions;
}

const VERDICT_MS = 500; // kept back, so that the last verdict comes inside the budget
const SHORTEST_SHARE_MS = 100;

export async function spend(budget: Budget, work: Work): Promise<BudgetReceipt> {
  check(budget, work.options);
  return new Spending(budget, work).run();
}

function check(budget: Budget, options: ClaimOptions): void {
  refuseUnknown("A budget", budget, ["totalMs", "maxAttempts", "settleMs"]);
  const { totalMs, maxAttempts = 1, settleMs = 0 } = budget;
  if (!Number.isFinite(totalMs) || totalMs <= 0 || totalMs > MAX_WAIT_MS) {
    throw new TypeError(`totalMs is ${JSON.stringify(totalMs)}; give a number from 1 to ${MAX_WAIT_MS}.`);
  }
  if (!Number.isInteger(maxAttempts) || maxAttempts < 1) throw new TypeError(`maxAttempts is ${maxAttempts}; give a whole number from 1.`);
  if (!(settleMs >= 0)) throw new TypeError(`settleMs is ${settleMs}; give 0 or more.`);
  for (const name of ["waitMs", "attempt"] as const) {
    if (options[name] !== undefined) throw new TypeError(`A budget sets "${name}" itself; leave it out.`);
  }
}

class Spending {
  readonly #attempts: Receipt[] = [];
  readonly #ends: number;
  readonly #waitsEnd: number;
  #attempt = 0;

  constructor(
    readonly budget: Budget,
    readonly work: Work,
  ) {
    const { totalMs } = budget;
    this.#ends = performance.now() + totalMs;
    this.#waitsEnd = performance.now() + work.handoffs.fit(totalMs - Math.min(VERDICT_MS, totalMs / 5));
  }

  async run(): Promise<BudgetReceipt> {
    for (;;) {
      this.#attempt++;
      await this.work.trigger({ signal: this.work.options.signal, limitMs: until(this.#ends) });
      if (!(await this.#act())) return this.#failUnfinished();

      const { receipt, shareEnds } = await this.#wait();
      if (isClaimed(receipt)) return this.#settle(receipt, shareEnds);
      this.#attempts.push(receipt);
      if (!receipt.retryable || this.#attemptsLeft() === 0 || !this.#hasTime()) throw claimFailure(receipt, this.#attempts);
    }
  }

  /** Waits until there is a mail, a reason to act again, a refusal for good, or no time. */
  async #wait(): Promise<{ receipt: Receipt; shareEnds: number }> {
    for (let shareEnds = this.#share(); ; ) {
      const receipt = await this.#claim(shareEnds);
      const { verdict, retryable } = receipt;
      if (verdict === "claimed" || verdict === "smtp_rejected" || verdict === "no_delivery" || !this.#hasTime()) return { receipt, shareEnds };
      // Other mail, such as a welcome, rules out acting again, but ours may still come. It gets the shares that are left.
      shareEnds = retryable ? this.#share() : this.#waitsEnd;
    }
  }

  #attemptsLeft(): number {
    return (this.budget.maxAttempts ?? 1) - this.#attempt;
  }

  #hasTime(): boolean {
    return until(this.#waitsEnd) >= SHORTEST_SHARE_MS;
  }

  /** When a wait that begins now ends: this attempt and those still allowed share the time evenly. */
  #share(): number {
    const shareMs = Math.max(until(this.#waitsEnd) / (this.#attemptsLeft() + 1), SHORTEST_SHARE_MS);
    return Math.min(performance.now() + shareMs, this.#waitsEnd);
  }

  #claim(waitEnds: number, more?: ClaimOptions): Promise<Receipt> {
    const options = { ...this.work.options, ...more, attempt: this.#attempt, waitMs: until(waitEnds) };
    return this.work.handoffs.attempt(options, until(this.#ends));
  }

  /** Runs the action, and reports whether it finished in time. */
  #act(): Promise<boolean> {
    const { action, options, handoffs } = this.work;
    return withLimit(until(this.#waitsEnd), [options.signal, handoffs.signal], async (signal) => {
      const aborted = new Promise((resolve) => {
        signal.addEventListener("abort", resolve);
      });
      signal.throwIfAborted();
      await Promise.race([aborted, action({ attempt: this.#attempt, signal })]);
      return !signal.aborted;
    });
  }

  async #failUnfinished(): Promise<never> {
    const note = "the action was still running when the budget ended";
    const receipt = await this.#claim(0);
    if (isClaimed(receipt)) throw new Error(`Mail ${receipt.messageId} came, but ${note}.`);
    throw claimFailure(receipt, [...this.#attempts, receipt], note);
  }

  /** Any earlier attempt's mail may still come, so this collects up to one for each attempt, and gives the newest. */
  async #settle(first: Claimed, shareEnds: number): Promise<BudgetReceipt> {
    const settleEnds = Math.min(shareEnds, performance.now() + (this.budget.settleMs ?? Infinity));
    const mails = [first];
    while (mails.length < this.#attempt) {
      const next = await this.#claim(settleEnds, { minCount: (this.work.options.minCount || 1) + mails.length });
      if (!isClaimed(next)) break;
      mails.push(next);
    }
    const newest = mails.reduce((a, b) => (writtenBefore(b, a) ? a : b));
    const mayBeLate = this.#attempt > 1;
    if (mayBeLate) {
      const warning = `The action ran ${this.#attempt} times and ${mails.length} mail(s) came after the last trigger.`;
      process.emitWarning(`${warning} Mail ${newest.messageId} is the newest, but an earlier attempt may have sent it.`, "CatcherWarning");
    }
    const lateMessageIds = mails.filter((mail) => mail !== newest).map((mail) => mail.messageId);
    return { ...newest, attempts: [...this.#attempts, newest], mayBeLate, lateMessageIds };
  }
}

/** The app's own Date header tells a mail that was overtaken on its way. It counts whole seconds, so ties go by arrival. */
function writtenBefore(a: Claimed, b: Claimed): boolean {
  return a.queuedAt && b.queuedAt && a.queuedAt !== b.queuedAt ? a.queuedAt < b.queuedAt : a.receivedAt < b.receivedAt;
}
