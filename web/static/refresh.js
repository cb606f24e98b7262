// Reads the shown view again, after something has changed.
import { $, $$, delay } from "./dom.js";
import { isHeld, listCursor, mergeList, scrollToTop } from "./list.js";
import { replacePane } from "./pane.js";
import { region, update } from "./server.js";
import { listOf, view } from "./view.js";

let listReads = Promise.resolve();

/**
 * Reads the list again, one read at a time. `how` says what may happen to a list that is held still:
 * "live" moves no row, "own change" also removes and restores rows, and "newest" shows the mail that has come since.
 */
export function refreshList(how = "live") {
  // live.js notices that catcher cannot be reached, says so, and reads again when it can.
  listReads = listReads.then(() => readList(how)).catch(console.warn);
  return listReads;
}

async function readList(how) {
  const list = $("#list");
  if (!list) return;
  const mustHold = () => how !== "newest" && isHeld();
  const heldAt = mustHold() ? listCursor() : "";
  const { element } = await region("list", listOf(view.shown), { headers: { "Catcher-Held-At": heldAt } });
  if (!element || !list.isConnected) return;
  if (!heldAt && mustHold()) return readList(how); // it came into use during the request

  // The cursor differs also after a restart with another database, when none of the held rows is left.
  const isSamePlace = element.dataset.cursor === heldAt;
  mergeList(element, { keepRows: isSamePlace && how === "live" });
  if (!isSamePlace) scrollToTop();
  else if (!isHeld()) return readList(how);

  // The pane beside an empty store says how to send mail.
  if ($(element.dataset.stored === "0" ? "#resting" : "#welcome")) await reloadPane();
}

async function reloadPane() {
  const url = view.shown;
  const { element } = await region("pane", url);
  if (element && url === view.shown && url.href === view.wanted.href) replacePane(element);
}

/** Reads again the parts of the pane that can change. */
export async function refreshPane() {
  await Promise.all($$("[data-live]").map(refreshPart));
}

async function refreshPart(part) {
  const { element, status } = await region(part.id, view.shown);
  if (part.dataset.live === "steady") await untilNotAiming(part);
  if (!part.isConnected) return;
  if (element) updateUnderPointer(part, element);
  else if (status === 404 && part.closest(".reader")) part.textContent = "This mail has been deleted.";
  else if (status === 404) await reloadPane();
}

const restMs = 500;
let pointerMovedAt = -Infinity;

/** Waits while a click is likely: the pointer is pressed on a control, or has just moved onto one. */
async function untilNotAiming(part) {
  const control = (state) => $(`:is(a, button, summary):${state}`, part);
  const justMoved = () => performance.now() - pointerMovedAt < restMs;
  while (control("active") || (control("hover") && justMoved())) await delay(100);
}

/** Updates a part, and scrolls so that the entry under the pointer stays there. */
function updateUnderPointer(part, fresh) {
  const hovered = $$("[id]:hover", part).at(-1);
  const top = hovered?.getBoundingClientRect().top;
  update(part, fresh);
  const successor = hovered && document.getElementById(hovered.id);
  if (successor) $("#pane").scrollTop += successor.getBoundingClientRect().top - top;
}

export function startRefresh() {
  document.addEventListener("pointermove", () => (pointerMovedAt = performance.now()));
}
