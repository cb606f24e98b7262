// Keeps the list up to date without moving the row that someone is looking at or about to click.
import { $, $$ } from "./dom.js";
import { update } from "./server.js";

const mostRows = 300;
const seq = (row) => Number(row.dataset.seq);

export const rows = () => $$("#rows > li");
export const selected = () => rows().filter((row) => $("input", row).checked);

/** A narrow window shows the list or the mail, not both. */
export const listIsHidden = () => $(".column")?.offsetWidth === 0;

let pointerInside = false;
let seenUpTo = 0; // the newest row that has been in view
let pushedDown = 0; // how far we have scrolled, to make room for new rows above
let withheld = null; // the server's latest rows, while the list shows others

const scrolledByReader = () => Math.abs($("#scroller").scrollTop - pushedDown) > 1 && $("#scroller").scrollTop > 0;
const inUse = () => rows().length > 0 && (pointerInside || scrolledByReader() || selected().length > 0);

/** Shows another search or page. */
export function replaceList(fresh) {
  const hadFocus = $("#list").contains(document.activeElement);
  $("#list").replaceWith(fresh);
  if (hadFocus) $(".subject", fresh)?.focus({ preventScroll: true });
  withheld = null;
  reset();
}

/** Takes in the server's latest copy of the list. With `now`, rows go even from under the pointer. */
export function mergeList(fresh, now) {
  $("#list").dataset.stored = fresh.dataset.stored;
  for (const id of ["#tag-menu", "#no-rows", "#pager"]) update($(id), $(id, fresh));
  if (listIsHidden() && rows().length > 0 && !now) return; // its scroll position cannot be kept until it shows again
  const latest = $$("#rows > li", fresh);
  withheld = null;
  if (inUse() && !now) return hold(latest, "more" in $("#rows", fresh).dataset);
  arrange(latest);
  if (scrolledByReader()) unpin();
  else reset();
}

/** Adds new rows above the view, and only dims those that have gone. */
function hold(latest, hasOlder) {
  const shown = rows();
  const scroller = $("#scroller");
  const byID = new Map(latest.map((row) => [row.id, row]));
  const oldest = hasOlder ? seq(latest.at(-1)) : 0;
  const above = latest.filter((row) => seq(row) > seq(shown[0]));
  const fits = oldest <= seq(shown[0]) && shown.length + above.length <= mostRows;
  const added = fits ? above : [];

  const { scrollTop } = scroller;
  const top = shown[0].offsetTop;
  for (const row of shown) row.classList.toggle("gone", !byID.has(row.id) && seq(row) >= oldest);
  const kept = arrange([...added, ...shown.map((row) => byID.get(row.id) ?? row)]);
  const growth = kept[added.length].offsetTop - top;
  $("#rows").style.minHeight = `${scroller.clientHeight + scrollTop + growth}px`; // a short list cannot scroll otherwise
  scroller.scrollTop = scrollTop + growth;
  pushedDown += growth;

  withheld = latest;
  const unseen = new Set([...kept, ...above].filter((row) => seq(row) > seenUpTo).map(seq)).size;
  $("#arrived").hidden = unseen === 0;
  $("#arrived span").textContent = `${unseen}${fits ? "" : "+"} new`;
}

/** Makes these the list's rows, leaving alone each one that has not changed. */
function arrange(wanted) {
  const ids = new Set(wanted.map((row) => row.id));
  for (const row of rows()) if (!ids.has(row.id)) row.remove();
  let next = $("#rows").firstElementChild;
  for (const fresh of wanted) {
    if (next?.id !== fresh.id) {
      $("#rows").insertBefore(fresh, next);
      continue;
    }
    $("input", fresh).checked = $("input", next).checked;
    next = update(next, fresh).nextElementSibling;
  }
  markOpenRow();
  showSelection();
  pointOlderAt(wanted.at(-1));
  return rows();
}

/** "Older" goes on from the last row shown, which need not be where the server's page ends. */
function pointOlderAt(row) {
  const older = $("#pager [rel=next]");
  if (!older || !row) return;
  const query = new URLSearchParams(older.search);
  query.set("before", row.dataset.cursor);
  older.search = query;
}

function unpin() {
  $("#rows").style.minHeight = "";
  $("#arrived").hidden = true;
  pushedDown = 0;
  seenUpTo = rows().length ? seq(rows()[0]) : 0;
  markOpenRow();
}

function reset() {
  unpin();
  $("#scroller").scrollTop = 0;
}

export function showNewest() {
  if (withheld) arrange(withheld);
  withheld = null;
  reset();
}

function release() {
  if (withheld && !inUse()) showNewest();
}

export function markOpenRow() {
  $("#rows [aria-current]")?.removeAttribute("aria-current");
  $(`#row-${$(".reader")?.dataset.id} .subject`)?.setAttribute("aria-current", "true");
}

/** The row after (1) or before (-1) the mail with sequence number `from`, which may have left the list. */
export function neighbour(from, direction) {
  const listed = rows().filter((row) => !row.classList.contains("gone"));
  if (!from) return listed[0];
  return direction > 0 ? listed.find((row) => seq(row) < from) : listed.findLast((row) => seq(row) > from);
}

export function select(which, checked) {
  for (const row of which) $("input", row).checked = checked;
  showSelection();
}

function showSelection() {
  const count = selected().length;
  $("#selected").textContent = `${count} selected`;
  Object.assign($("#select-all"), { checked: count > 0, indeterminate: count > 0 && count < rows().length });
}

export function startList() {
  const column = $(".column");
  const track = (event) => {
    pointerInside = event.type !== "pointerleave" && Boolean(event.target.closest("#scroller, #arrived"));
    if (event.pointerType !== "touch") release(); // a finger leaves just before its click lands
  };
  for (const type of ["pointerover", "pointerleave"]) column.addEventListener(type, track);
  column.addEventListener("scroll", ({ target }) => target.id === "scroller" && target.scrollTop === 0 && pushedDown > 0 && showNewest(), true);
  column.addEventListener("scrollend", release, true);

  let lastPicked;
  column.addEventListener("click", ({ target, shiftKey }) => {
    if (target.type !== "checkbox") return;
    const all = rows();
    if (target.id === "select-all") return select(all, target.checked);
    const at = all.indexOf(target.closest("li"));
    const from = shiftKey ? all.findIndex((row) => row.id === lastPicked) : -1;
    lastPicked = all[at].id;
    select(from < 0 ? [] : all.slice(Math.min(from, at), Math.max(from, at) + 1), target.checked);
  });
  reset();
}
