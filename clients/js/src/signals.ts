import { clearTimeout, setTimeout } from "node:timers";

const LONGEST_TIMER_MS = 2 ** 31 - 1; // Node fires a longer timer at once

/** A signal that aborts when one of these does. */
export function anySignal(signals: (AbortSignal | undefined)[]): AbortSignal {
  return AbortSignal.any(signals.filter((signal) => signal !== undefined));
}

/** Runs `work` with a signal that aborts when one of the caller's does, or after `ms`. */
export async function withLimit<T>(
  ms: number,
  signals: (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const limit = new AbortController();
  const abort = () => {
    limit.abort(new DOMException("The time is up.", "TimeoutError"));
  };
  const timer = setTimeout(abort, Math.min(ms, LONGEST_TIMER_MS));
  try {
    return await work(anySignal([limit.signal, ...signals]));
  } finally {
    clearTimeout(timer);
  }
}

/** Whole milliseconds until a time on performance.now's clock, and never below 0. */
export function msUntil(time: number): number {
  return Math.max(0, Math.round(time - performance.now()));
}
