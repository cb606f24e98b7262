// Requests to catcher.
import { localise } from "./times.js";

export const base = document.documentElement.dataset.base;

/** A URL of ours. fetch refuses a relative one on a page that was opened with a password in its address. */
export const address = (path) => new URL(base + path, location.origin);

let reads = new AbortController();

/** Fails the reads that are under way. A server that has stalled would leave them waiting for ever. */
export function abortReads() {
  reads.abort();
  reads = new AbortController();
}

/** Makes a request, and throws the server's own words if it is refused. */
export async function request(method, path, body) {
  const response = await fetch(address(path), { method, body, signal: method === "GET" ? reads.signal : null }).catch(() => {
    throw new Error("catcher cannot be reached.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The request failed with status ${response.status}.`);
}

/** Does something to the mail with these IDs, and returns how many mails that was. `more` holds further form fields. */
export async function change(action, ids, more = {}) {
  const form = new URLSearchParams([...ids.map((id) => ["id", id]), ...Object.entries(more)]);
  const response = await request("POST", `/mail/${action}`, form);
  return (await response.json()).count;
}

// What the server last said of each element, since the script adds to what is shown.
const sources = new WeakMap();

export const isSame = (shown, fresh) => sources.get(shown) === sources.get(fresh);

/** Notes how elements came from the server, and puts their times in the reader's zone. */
export function adopt(root) {
  for (const element of [root, ...root.querySelectorAll("[id]")]) sources.set(element, element.outerHTML);
  localise(root);
}

// What a proxy answers while catcher is down.
const gatewayErrors = [502, 503, 504];

/** Fetches the element with this ID from a page. `element` is null if the page no longer has it. */
export async function region(id, url, { signal = reads.signal, headers } = {}) {
  const response = await fetch(location.origin + url.pathname + url.search, {
    headers: { ...headers, "Catcher-Region": id },
    signal: AbortSignal.any([signal, reads.signal]),
  });
  if (gatewayErrors.includes(response.status)) throw new Error("catcher cannot be reached.");
  const holder = document.createElement("template");
  holder.innerHTML = await response.text();
  const element = holder.content.getElementById(id);
  if (element) adopt(element);
  return { element, url: new URL(response.url), status: response.status };
}

/** Replaces an element if the server's copy has changed, keeping the focus and what was opened. */
export function update(shown, fresh) {
  if (isSame(shown, fresh)) return shown;
  const controls = (root) => [...root.querySelectorAll("a, button, input, summary")];
  const focused = controls(shown).indexOf(document.activeElement);
  const { id } = document.activeElement;
  if (shown.open) fresh.open = true;
  for (const details of shown.querySelectorAll("details[open][id]")) fresh.querySelector(`#${details.id}`)?.setAttribute("open", "");
  shown.replaceWith(fresh);
  if (focused >= 0) (document.getElementById(id) ?? controls(fresh)[focused])?.focus({ preventScroll: true });
  return fresh;
}
