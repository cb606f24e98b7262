import type { Catcher } from "./catcher.js";

const SAMPLES = 3;

/** Reads a time given as a Date, as ISO 8601 text or in milliseconds. */
export function parseTime(name: string, time: string | number | Date): number {
  const ms = typeof time === "string" && /^\d+$/.test(time.trim()) ? Number(time) : new Date(time).getTime();
  // Seconds, or the epoch at which cy.clock() starts, would be a boundary in 1970, which excludes nothing.
  if (!(ms >= 1e12 && ms < 1e13)) {
    throw new TypeError(`${name} is ${JSON.stringify(time)}; give Date.now() or new Date().toISOString().`);
  }
  return ms;
}

/**
 * How far the server's clock is ahead of the local one. It is 0 if no sample shows a difference. Otherwise it is the
 * smallest possible value, so that a boundary shifted by it loses no mail.
 */
export async function clockOffset(catcher: Catcher): Promise<number> {
  let minOffset = -Infinity;
  let maxOffset = Infinity;
  for (let sample = 0; sample < SAMPLES; sample++) {
    const sentAt = Date.now();
    const serverTime = Date.parse((await catcher.cursor()).now);
    minOffset = Math.max(minOffset, serverTime - Date.now());
    maxOffset = Math.min(maxOffset, serverTime - sentAt);
  }
  if (minOffset <= 0 && maxOffset >= 0) return 0;
  return minOffset - 1; // both clocks drop a fraction of a millisecond
}
