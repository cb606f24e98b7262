// Cypress passes a task's argument through JSON. These functions refuse a wrong one, and name the right form.
import type { InboxData } from "../api.js";

/** What `createInbox` yielded, or an inbox's ID or address. */
export type InboxName = string | { id: string } | { address: string };

const TEXT_FIELDS = ["to", "from", "subject", "subjectRegex", "bodyIncludes", "attachment", "header", "about", "q"];
const NESTED_TEXT_FIELDS = { code: ["pattern"], link: ["text", "urlIncludes", "urlRegex", "host"] };

export function nameOf(inbox: unknown): string {
  const { id, address } = Object(inbox) as Partial<InboxData>;
  const name = typeof inbox === "string" ? inbox.trim() : (id ?? address);
  if (!name) throw new TypeError("inbox must be an address, an inbox's id, or what createInbox yielded.");
  return name;
}

/** Returns a task's options. It refuses a bare value or an inbox in their place, and a RegExp among them. */
export function taskOptions<Options extends object>(given: Options | null | undefined, example: string): Options {
  const options = given ?? ({} as Options);
  const isInbox = typeof options === "object" && "id" in options && "address" in options;
  if (typeof options !== "object" || Array.isArray(options) || isInbox) {
    throw new TypeError(`This task takes an object of options, such as ${example}.`);
  }
  const fields = options as Record<string, unknown>;
  for (const name of TEXT_FIELDS) refuseRegExp(name, fields[name]);
  for (const [parent, names] of Object.entries(NESTED_TEXT_FIELDS)) {
    const nested = Object(fields[parent]) as Record<string, unknown>;
    for (const name of names) refuseRegExp(`${parent}.${name}`, nested[name]);
  }
  return options;
}

function refuseRegExp(name: string, value: unknown): void {
  const isEmptyObject = Object.prototype.toString.call(value) === "[object Object]" && JSON.stringify(value) === "{}";
  if (!isEmptyObject) return;
  throw new TypeError(
    `"${name}" is {}, which is what Cypress makes of a RegExp. Give a pattern as a string, such as /^Welcome/.source, ` +
      "in subjectRegex, code.pattern or link.urlRegex.",
  );
}
