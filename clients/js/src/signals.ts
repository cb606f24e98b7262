import { clearTimeout, setTimeout } from "node:timers";

/** Runs `work` with a signal that aborts when one of the caller's does, or after `ms`. */
export async function withLimit<T>(
  ms: number,
  signals: (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const limit = new AbortController();
  const timer = setTimeout(() => {
    limit.abort(new DOMException("The time is up.", "TimeoutError"));
  }, ms);
  try {
    return await work(AbortSignal.any([limit.signal, ...signals.filter((signal) => signal !== undefined)]));
  } finally {
    clearTimeout(timer);
  }
}

/** Whole milliseconds until a time on performance.now's clock, and never below 0. */
export function msUntil(time: number): number {
  return Math.max(0, Math.round(time - performance.now()));
}
