// The rows of the list. While someone uses the list it is held still: rows change in place, and new mail is only counted.
import { $, $$, toast } from "./dom.js";
import { selected, showSelection } from "./selection.js";
import { region, update } from "./server.js";
import { home } from "./view.js";

const seq = (row) => Number(row.dataset.seq);
const rows = () => $$("#rows > li");

/** The rows but for those that are dimmed, since their mail was deleted or no longer matches. */
export const currentRows = () => $$("#rows > li:not(.gone)");
export const rowOf = (id) => document.getElementById(`row-${id}`);

/** No mail that came after this cursor has been listed. */
export const listCursor = () => $("#list").dataset.cursor;

/** A narrow window shows the list or the mail, not both. */
export const listIsHidden = () => $(".column")?.offsetWidth === 0;

let pointerInside = false;

export function isHeld() {
  const inUse = pointerInside || $("#scroller").scrollTop > 0 || selected().length > 0;
  return currentRows().length > 0 && (inUse || listIsHidden());
}

/** Shows another search or page. */
export function replaceList(fresh) {
  const hadFocus = $("#list").contains(document.activeElement);
  $("#list").replaceWith(fresh);
  if (hadFocus) $(".subject", fresh)?.focus({ preventScroll: true });
  pointerInside = false;
  markOpenRow();
}

/** Takes in the server's latest copy of the list. With `keepRows`, no row moves, and those that have gone are dimmed. */
export function mergeList(fresh, { keepRows }) {
  Object.assign($("#list").dataset, fresh.dataset);
  for (const id of ["#no-rows", "#total", "#pages"]) update($(id), $(id, fresh));
  // These are not replaced, as that would lose a click that is under way.
  $("#tag-menu").hidden = $("#tag-menu", fresh).hidden;
  $("#arrived").hidden = $("#arrived", fresh).hidden;
  $("#arrived span").textContent = $("#arrived span", fresh).textContent;

  const latest = $$("#rows > li", fresh);
  if (keepRows) updateInPlace(latest, "more" in $("#rows", fresh).dataset);
  else arrange(latest);
  markOpenRow();
  showSelection();
  pointOlderAt(rows().at(-1));
}

function updateInPlace(latest, hasOlder) {
  const byID = new Map(latest.map((row) => [row.id, row]));
  const oldestRead = hasOlder ? seq(latest.at(-1)) : 0;
  const oldestShown = seq(rows().at(-1));
  for (const row of rows()) {
    if (byID.has(row.id)) updateRow(row, byID.get(row.id));
    else if (seq(row) >= oldestRead) setGone(row, true);
  }
  $("#rows").append(...latest.filter((row) => seq(row) < oldestShown));
}

/** Makes these the list's rows, leaving alone each one that has not changed. */
function arrange(latest) {
  const ids = new Set(latest.map((row) => row.id));
  for (const row of rows()) if (!ids.has(row.id)) row.remove();
  let next = $("#rows").firstElementChild;
  for (const fresh of latest) {
    if (next?.id === fresh.id) next = updateRow(next, fresh).nextElementSibling;
    else $("#rows").insertBefore(fresh, next);
  }
}

function updateRow(row, fresh) {
  setGone(row, false);
  $("input", fresh).checked = $("input", row).checked;
  return update(row, fresh);
}

function setGone(row, isGone) {
  row.classList.toggle("gone", isGone);
  $("input", row).disabled = isGone;
  if (isGone) $("input", row).checked = false;
}

/** "Older" goes on from the last row shown, which need not be where the server's page ends. */
function pointOlderAt(row) {
  const older = $("#pages [rel=next]");
  if (!older || !row) return;
  const query = new URLSearchParams(older.search);
  query.set("before", row.dataset.cursor);
  older.search = query;
}

export function scrollToTop() {
  $("#scroller").scrollTop = 0;
}

export function markOpenRow() {
  $("#rows [aria-current]")?.removeAttribute("aria-current");
  $(`#row-${$(".reader")?.dataset.id} .subject`)?.setAttribute("aria-current", "true");
}

async function fillTagMenu() {
  try {
    const { element } = await region("tag-entries", new URL("tags", home));
    if (element) update($("#tag-entries"), element);
  } catch {
    toast("catcher cannot be reached.");
  }
}

/** `onRelease` is called when the list is no longer held. */
export function startList(onRelease) {
  const column = $(".column");
  let wasHeld = false;
  const checkHold = () => {
    if (wasHeld && !isHeld()) onRelease();
    wasHeld = isHeld();
  };
  const trackPointer = ({ type, target, pointerType }) => {
    // The toolbar keeps a hold but starts none, so the list stays put for a bulk action, and flows after a click on a view.
    if (type === "pointerleave" || !target.closest("#list")) pointerInside = false;
    else if (target.closest("#scroller, #arrived, #pages, #bulk, .pick")) pointerInside = true;
    if (pointerType !== "touch") checkHold(); // a finger leaves just before its click lands
  };
  column.addEventListener("pointerover", trackPointer);
  column.addEventListener("pointerleave", trackPointer);
  column.addEventListener("scroll", checkHold, true);
  column.addEventListener("selectionshown", checkHold);
  column.addEventListener("toggle", ({ target }) => target.id === "tag-menu" && target.open && fillTagMenu(), true);
}
