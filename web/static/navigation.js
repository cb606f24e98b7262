// Moves between views without loading the page anew. The URL says all: q and before are the list's, the rest the pane's.
import { $, $$, toast } from "./dom.js";
import { listIsHidden, markOpenRow, mergeList, replaceList } from "./list.js";
import { showPreferences } from "./preferences.js";
import { address, change, region, update } from "./server.js";
import { showTitle } from "./title.js";

const listParameters = ["q", "before", "after"];

/** The URL with one's list and another's pane. */
function combine(list, pane) {
  const url = new URL(pane.pathname + pane.search, location.origin);
  for (const name of listParameters) {
    const value = new URLSearchParams(list.search).get(name);
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  return url;
}

export const home = address("/");
const listOf = (url) => combine(url, home);
const paneOf = (url) => combine(home, url);

let shown = combine(location, location);
let wanted = shown; // differs from shown while a view is on its way
let loading;

export const currentSearch = () => shown.searchParams.get("q") ?? "";
export const openPane = (url, how) => go(combine(wanted, url), how);
export const openList = (url, how) => go(combine(url, listIsHidden() ? home : wanted), how);

/** Shows a view. `how` is "push", "replace", or "none" where the address has changed already. */
async function go(url, how = "push") {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  wanted = url;
  const load = (id, of) => (of(url).href === of(shown).href ? null : region(id, id === "list" ? of(url) : url, signal));
  let list, pane;
  try {
    [list, pane] = await Promise.all([load("list", listOf), load("pane", paneOf)]);
  } catch {
    if (signal.aborted) return;
    wanted = shown;
    return toast("catcher cannot be reached.");
  }
  if (signal.aborted) return;
  if ([list, pane].some((part) => part && !part.element)) return location.assign(url);

  shown = wanted = combine(list?.url ?? url, url);
  const path = shown.pathname + shown.search;
  if (how !== "none" && path !== location.pathname + location.search) history[`${how}State`](null, "", path);
  const wasHidden = listIsHidden();
  if (list) replaceList(list.element);
  if (list && (how === "none" || document.activeElement !== $("#search"))) $("#search").value = currentSearch();
  if (pane) replacePane(pane.element);
  if (list || wasHidden) await refreshList(); // it has missed the updates that came meanwhile
}

function replacePane(fresh) {
  const focused = document.activeElement;
  const previous = $(".reader")?.dataset.id;
  const { scrollTop } = $("#pane");
  $("#pane").replaceWith(fresh);
  const isAnother = $(".reader")?.dataset.id !== previous;
  if (!isAnother) fresh.scrollTop = scrollTop;
  if (!focused.checkVisibility()) {
    const next = isAnother ? $(`#row-${previous} .subject`) : focused.role === "tab" && $("[role=tab][aria-selected=true]");
    (next && next.checkVisibility() ? next : fresh).focus({ preventScroll: true });
  }
  settlePane(isAnother);
}

function settlePane(isAnother) {
  showPreferences();
  showTitle();
  markOpenRow();
  const reader = $(".reader[data-unread]");
  if (reader && isAnother) change("read", [reader.dataset.id]).catch((error) => toast(error.message));
}

let listReads = 0;

export async function refreshList(now = false) {
  if (!$("#list")) return;
  const [url, turn] = [listOf(shown), ++listReads];
  const { element } = await region("list", url);
  if (!element || url.href !== listOf(shown).href || (turn !== listReads && !now)) return;
  mergeList(element, now);
  // The pane beside an empty store says how to send mail.
  if (!$(element.dataset.stored === "0" ? "#resting" : "#welcome")) return;
  const view = shown;
  const pane = await region("pane", view);
  if (pane.element && view === shown) replacePane(pane.element);
}

/** Reads again the parts of the pane that can change. */
export const refreshPane = () => Promise.all($$("[data-live]").map(refreshPart));

async function refreshPart(live) {
  const { element, status } = await region(live.id, shown);
  if (!live.isConnected) return;
  if (element) update(live, element);
  else if (status === 404 && live.id === "facts") live.textContent = "This mail has been deleted.";
}

function followLink(event) {
  const link = event.target.closest("a[data-go]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (!$("#list") && link.pathname !== location.pathname) return;
  event.preventDefault();
  if (link.dataset.go === "list") openList(link);
  else openPane(link);
}

function searchAsTyped() {
  let timer;
  const search = () => {
    clearTimeout(timer);
    const q = $("#search").value.trim();
    // One step of Back undoes a whole search, not each letter.
    return openList({ search: new URLSearchParams({ q }) }, q && currentSearch() ? "replace" : "push");
  };
  $("#search").addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, 120);
  });
  $("#search").form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await search();
    $("#rows .subject")?.focus();
  });
}

export function startNavigation() {
  document.addEventListener("click", followLink);
  addEventListener("popstate", () => go(combine(location, location), "none"));
  if ($("#search")) searchAsTyped();
  settlePane(true);
}
