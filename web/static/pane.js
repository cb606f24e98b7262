// Puts a view into the pane beside the list.
import { $, toast } from "./dom.js";
import { markOpenRow } from "./list.js";
import { showPreferences } from "./preferences.js";
import { change } from "./server.js";
import { showTitle } from "./title.js";

export function replacePane(fresh) {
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
  settlePane();
  if (isAnother) markOpenMailRead();
}

function settlePane() {
  showPreferences();
  showTitle();
  markOpenRow();
}

function markOpenMailRead() {
  const reader = $(".reader[data-unread]");
  if (reader) change("read", [reader.dataset.id]).catch((error) => toast(error.message));
}

export function startPane() {
  settlePane();
  // A mail that is still unread at a reload was marked so on purpose.
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (!isReload) markOpenMailRead();
}
