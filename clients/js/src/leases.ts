import type { InboxData } from "./api.js";

/**
 * The leases that one client has taken. To catcher, an address means whoever holds it now. A client sends its own
 * lease's ID in its place, so that after that lease has ended it cannot act under the next holder's.
 */
export class Leases {
  readonly #idByAddress = new Map<string, string>();

  add({ id, address }: InboxData): void {
    this.#idByAddress.set(normalize(address), id);
  }

  /** Returns the ID for an address that this client has leased, and any other name as it is. */
  resolve<Name>(name: Name): Name | string {
    if (typeof name !== "string") return name;
    return this.#idByAddress.get(normalize(name)) ?? name;
  }
}

function normalize(address: string): string {
  return address.trim().toLowerCase();
}
