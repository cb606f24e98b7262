import { types } from "node:util";

const patternFields = ["subjectRegex", "pattern", "urlRegex"];

/**
 * Converts options to JSON values. JSON.stringify would turn a RegExp into {}, NaN into null and a function into
 * nothing, which widens a filter. Such values are converted here, or refused by name.
 */
export function encode(options: object): Record<string, unknown> {
  const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== null);
  return Object.fromEntries(given.map(([name, value]) => [name, encodeValue(name, value)]));
}

export function encodeQuery(fields: Record<string, unknown>): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) {
    if (typeof value === "object") throw new TypeError(`The option "${name}" cannot be an object or a list here.`);
    if (value !== undefined) query.set(name, (value as string | number | boolean).toString());
  }
  return query.size > 0 ? `?${query.toString()}` : "";
}

// util.types, unlike instanceof, recognises values from a test runner's sandbox too.
function encodeValue(name: string, value: unknown): unknown {
  if (typeof value === "string" || typeof value === "boolean" || Array.isArray(value)) return value;
  if (typeof value === "number" && Number.isFinite(value)) {
    if (name === "since") return String(Math.floor(value));
    return name.endsWith("Ms") ? Math.ceil(value) : value;
  }
  if (types.isDate(value) && !Number.isNaN(value.getTime())) return value.toISOString();
  if (types.isRegExp(value)) {
    if (!patternFields.includes(name)) {
      throw new TypeError(`The option "${name}" takes no RegExp; subjectRegex, code.pattern and link.urlRegex do.`);
    }
    const flags = value.flags.replace(/[^ims]/g, "");
    return flags ? `(?${flags})${value.source}` : value.source;
  }
  if (Object.prototype.toString.call(value) === "[object Object]") return encode(value as object);
  throw new TypeError(`The option "${name}" cannot be ${typeof value === "function" ? "a function" : String(value)}.`);
}
