// The checkboxes of the list.
import { $, $$ } from "./dom.js";

const selectable = () => $$("#rows > li:has(input:enabled)");
export const selected = () => $$("#rows > li:has(input:checked)");

export function select(rows, checked) {
  for (const row of rows) $("input", row).checked = checked;
  showSelection();
}

/** Shows how many rows are selected, and says so with the event "selectionshown". */
export function showSelection() {
  const count = selected().length;
  $("#selected").textContent = `${count} selected`;
  $("#select-all").checked = count > 0;
  $("#select-all").indeterminate = count > 0 && count < selectable().length;
  $(".column").dispatchEvent(new Event("selectionshown"));
}

export function startSelection() {
  let lastPicked;
  $(".column").addEventListener("click", ({ target, shiftKey }) => {
    if (target.type !== "checkbox") return;
    const rows = selectable();
    if (target.id === "select-all") return select(rows, target.checked);
    const at = rows.indexOf(target.closest("li"));
    const from = shiftKey ? rows.findIndex((row) => row.id === lastPicked) : -1;
    lastPicked = rows[at].id;
    select(from < 0 ? [] : rows.slice(Math.min(from, at), Math.max(from, at) + 1), target.checked);
  });
}
