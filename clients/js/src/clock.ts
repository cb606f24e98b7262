import type { Catcher } from "./catcher.js";

const SAMPLES = 3;

/** Reads a moment given as a Date, as ISO 8601 text or in milliseconds. */
export function parseMoment(name: string, moment: string | number | Date): number {
  const ms = typeof moment === "string" && /^\d+$/.test(moment.trim()) ? Number(moment) : new Date(moment).getTime();
  // Seconds, or the epoch at which cy.clock() starts, would be a boundary in 1970, which keeps out nothing.
  if (!(ms >= 1e12 && ms < 1e13)) {
    throw new TypeError(`${name} is ${JSON.stringify(moment)}; give Date.now() or new Date().toISOString().`);
  }
  return ms;
}

/**
 * How far the server's clock is ahead of ours: 0 if no sample shows a difference, and otherwise the least that it
 * can be, so that a boundary moved by it loses no mail.
 */
export async function clockOffset(catcher: Catcher): Promise<number> {
  let least = -Infinity;
  let most = Infinity;
  for (let sample = 0; sample < SAMPLES; sample++) {
    const asked = Date.now();
    const theirs = Date.parse((await catcher.cursor()).now);
    least = Math.max(least, theirs - Date.now());
    most = Math.min(most, theirs - asked);
  }
  return least <= 0 && most >= 0 ? 0 : least - 1; // both clocks drop a fraction of a millisecond
}
