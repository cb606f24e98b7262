// Moves between views without loading the page anew.
import { $, $$, toast } from "./dom.js";
import { listIsHidden, replaceList } from "./list.js";
import { replacePane } from "./pane.js";
import { refreshList } from "./refresh.js";
import { region } from "./server.js";
import { combine, home, listOf, paneOf, searchOf, view } from "./view.js";

let loading; // aborts the view that is on its way
let loaded = Promise.resolve();

export const openPane = (url, how) => go(combine(view.wanted, url), how);
export const openList = (url, how) => go(combine(url, listIsHidden() ? home : view.wanted), how);

/** Shows a view. `how` is "push", "replace", or "none" where the address has changed already. */
export function go(url, how = "push") {
  loading?.abort();
  loading = new AbortController();
  view.wanted = url;
  loaded = load(url, how, loading.signal);
  return loaded;
}

/** Resolves once the view that was last asked for is shown, or has failed to load. */
export const whenLoaded = () => loaded;

/** Whether the view in the address bar is still to be loaded, because catcher could not be reached. */
export const isWaiting = () => $(".waiting") !== null;

async function load(url, how, signal) {
  const needsList = listOf(url).href !== listOf(view.shown).href;
  const needsPane = paneOf(url).href !== paneOf(view.shown).href;
  let list, pane;
  try {
    [list, pane] = await Promise.all([needsList && region("list", listOf(url), { signal }), needsPane && region("pane", url, { signal })]);
  } catch {
    if (signal.aborted) return;
    showAddress(url, how);
    markWaiting([needsList && $("#list"), needsPane && $("#pane")]);
    return toast("catcher cannot be reached.");
  }
  if (signal.aborted) return;
  if ([list, pane].some((part) => part && !part.element)) return location.assign(url);

  view.shown = view.wanted = combine(list ? list.url : url, url);
  showAddress(view.shown, how);
  markWaiting([]);
  const wasHidden = listIsHidden();
  if (list) replaceList(list.element);
  if (pane) replacePane(pane.element);
  if (list || wasHidden) refreshList(); // it has missed the updates that came meanwhile
}

/** Puts a view in the address bar and the search box. */
function showAddress(url, how) {
  const path = url.pathname + url.search;
  if (how !== "none" && path !== location.pathname + location.search) history[`${how}State`](null, "", path);
  const box = $("#search");
  const isBeingTyped = document.activeElement === box && how !== "none";
  if (box && !isBeingTyped) box.value = searchOf(url);
}

/** Covers the parts that still show another view than the address bar, and uncovers the others. */
function markWaiting(parts) {
  for (const part of $$("#list, #pane")) part.classList.toggle("waiting", parts.includes(part));
}

export async function showMail(url) {
  if (!$("#list")) return location.assign(url);
  await openPane(url);
  await refreshList("newest");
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
    const isRefining = q && searchOf(new URL(location));
    return openList({ search: new URLSearchParams({ q }) }, isRefining ? "replace" : "push");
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
}
