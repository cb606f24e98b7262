import type { Receipt } from "./api.js";
import { MAX_WAIT_MS } from "./connection.js";
import { refuseUnknown, requireOptions } from "./errors.js";
import { claimFailure } from "./failures.js";
import { describeClaim, type Handoffs, isClaimed } from "./handoffs.js";
import type { Cancellable, Claimed, ClaimOptions } from "./options.js";
import { msUntil, withLimit } from "./signals.js";

export interface Budget {
  /** For all triggers, actions and waits together. */
  totalMs: number;
  /** How often the action may run: 1 by default. */
  maxAttempts?: number;
  /** How long a retry that has a mail waits for the mail of earlier attempts. By default, the rest of its share. */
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
  /** Fewer mails came than actions ran, so this one may be an earlier attempt's. */
  mayBeLate: boolean;
  /** Older mails that came during the last attempt. They are claimed too, so that no later step gets one. */
  lateMessageIds: string[];
}

interface Steps {
  trigger: (call: Cancellable & { limitMs: number }) => Promise<void>;
  action: Action;
  handoffs: Handoffs;
  options: ClaimOptions;
}

const VERDICT_MS = 500; // reserved, so that the last verdict arrives within the budget
const SHORTEST_SHARE_MS = 100;

export async function runWithinBudget(budget: Budget, steps: Steps): Promise<BudgetReceipt> {
  validate(budget, steps.options);
  const title = `act, and wait for ${describeClaim(steps.options)}`;
  return await steps.handoffs.step(title, steps.options, (options) => new BudgetRun(budget, { ...steps, options }).run());
}

function validate(budget: Budget, options: ClaimOptions): void {
  refuseUnknown("A budget", requireOptions(budget, "{ totalMs: 30000 }"), ["totalMs", "maxAttempts", "settleMs"]);
  const { totalMs, maxAttempts = 1, settleMs = 0 } = budget;
  if (!Number.isFinite(totalMs) || totalMs <= 0 || totalMs > MAX_WAIT_MS) {
    throw new TypeError(`totalMs is ${JSON.stringify(totalMs)}; give a number from 1 to ${MAX_WAIT_MS}.`);
  }
  if (!Number.isInteger(maxAttempts) || maxAttempts < 1) {
    throw new TypeError(`maxAttempts is ${maxAttempts}; give a whole number from 1.`);
  }
  if (!(settleMs >= 0)) throw new TypeError(`settleMs is ${settleMs}; give 0 or more.`);
  for (const name of ["waitMs", "attempt"] as const) {
    if (options[name] !== undefined) throw new TypeError(`A budget sets "${name}" itself; leave it out.`);
  }
}

/** testdata/budget has the rules, which all clients share. */
class BudgetRun {
  readonly #attempts: Receipt[] = [];
  readonly #budgetEnd: number;
  readonly #waitsEnd: number;
  #attempt = 0;

  constructor(
    readonly budget: Budget,
    readonly steps: Steps,
  ) {
    const { totalMs } = budget;
    this.#budgetEnd = performance.now() + totalMs;
    this.#waitsEnd = performance.now() + steps.handoffs.limitWait(totalMs - Math.min(VERDICT_MS, totalMs / 4));
  }

  async run(): Promise<BudgetReceipt> {
    for (;;) {
      this.#attempt++;
      await this.steps.trigger({ signal: this.steps.options.signal, limitMs: msUntil(this.#budgetEnd) });
      const finished = await this.#runAction();
      if (!finished) return this.#failUnfinished();

      const { receipt, shareEnd } = await this.#waitForMail();
      if (isClaimed(receipt)) return this.#collectLateMail(receipt, shareEnd);
      this.#attempts.push(receipt);
      const canRetry = receipt.retryable && this.#attemptsLeft() > 0 && this.#hasTime();
      if (!canRetry) throw claimFailure(receipt, this.#attempts);
    }
  }

  /** Waits until there is a mail, a reason to act again, a permanent refusal, or no time left. */
  async #waitForMail(): Promise<{ receipt: Receipt; shareEnd: number }> {
    let shareEnd = this.#shareEnd();
    for (;;) {
      const receipt = await this.#claim(shareEnd);
      const { verdict, retryable } = receipt;
      const endsAttempt = verdict === "claimed" || verdict === "smtp_rejected" || verdict === "no_delivery";
      if (endsAttempt || !this.#hasTime()) return { receipt, shareEnd };
      // Another mail, such as a welcome, rules out acting again, but the right one may still come.
      shareEnd = retryable ? this.#shareEnd() : this.#waitsEnd;
    }
  }

  #attemptsLeft(): number {
    return (this.budget.maxAttempts ?? 1) - this.#attempt;
  }

  #hasTime(): boolean {
    return msUntil(this.#waitsEnd) >= SHORTEST_SHARE_MS;
  }

  /** When a wait that begins now ends: this attempt and those still allowed share the time evenly. */
  #shareEnd(): number {
    const shareMs = Math.max(msUntil(this.#waitsEnd) / (this.#attemptsLeft() + 1), SHORTEST_SHARE_MS);
    return Math.min(performance.now() + shareMs, this.#waitsEnd);
  }

  #claim(waitEnd: number, more?: ClaimOptions): Promise<Receipt> {
    const options = { ...this.steps.options, ...more, attempt: this.#attempt, waitMs: msUntil(waitEnd) };
    return this.steps.handoffs.attempt(options, msUntil(this.#budgetEnd));
  }

  /** Runs the action, and reports whether it finished in time. */
  #runAction(): Promise<boolean> {
    const { action, options, handoffs } = this.steps;
    return withLimit(msUntil(this.#waitsEnd), [options.signal, handoffs.signal], async (signal) => {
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

  /** Any earlier attempt's mail may still come, so this collects up to one for each attempt, and returns the newest. */
  async #collectLateMail(first: Claimed, shareEnd: number): Promise<BudgetReceipt> {
    const settleEnd = Math.min(shareEnd, performance.now() + (this.budget.settleMs ?? Infinity));
    const undelivered = this.#attempts.filter((receipt) => receipt.verdict === "no_delivery").length;
    const mails = [first];
    let last = first;
    while (mails.length < this.#attempt) {
      const isOnItsWay = mails.length <= undelivered;
      if (!isOnItsWay && last.alsoMatched.length === 0) break;
      const minCount = (this.steps.options.minCount || 1) + mails.length;
      const next = await this.#claim(isOnItsWay ? settleEnd : 0, { minCount });
      if (!isClaimed(next)) break;
      mails.push(next);
      last = next;
    }
    const newest = mails.reduce((a, b) => (writtenBefore(b, a) ? a : b));
    const mayBeLate = mails.length < this.#attempt;
    if (mayBeLate) {
      const warning =
        `The action ran ${this.#attempt} times and ${mails.length} mail(s) came after the last trigger. ` +
        `Mail ${newest.messageId} is the newest, but an earlier attempt may have sent it.`;
      process.emitWarning(warning, "CatcherWarning");
    }
    const lateMessageIds = mails.filter((mail) => mail !== newest).map((mail) => mail.messageId);
    return { ...newest, attempts: [...this.#attempts, newest], mayBeLate, lateMessageIds };
  }
}

/** Mails can arrive out of order, so the Date header decides. It counts whole seconds, so a tie goes by arrival. */
function writtenBefore(a: Claimed, b: Claimed): boolean {
  if (a.queuedAt && b.queuedAt && a.queuedAt !== b.queuedAt) return a.queuedAt < b.queuedAt;
  return a.receivedAt < b.receivedAt;
}
