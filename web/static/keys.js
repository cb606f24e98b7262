// Keyboard shortcuts. The help dialog lists them.
import { act } from "./actions.js";
import { $, $$, toast } from "./dom.js";
import { listIsHidden, neighbour, rows, select, selected } from "./list.js";
import { home, openList, openPane } from "./navigation.js";

let heading; // the row that is being opened, so that quick presses go on from it

async function step(direction) {
  let row = neighbour(Number((heading ?? $(".reader"))?.dataset.seq), direction);
  const page = $(`#pager [rel=${direction > 0 ? "next" : "prev"}]`);
  if (!row && page) {
    await openList(page);
    row = neighbour(Number($(".reader")?.dataset.seq), direction);
  }
  if (!row) return;
  heading = row;
  row.scrollIntoView({ block: "nearest" });
  $(".subject", row).focus({ preventScroll: true });
  await openPane($(".subject", row));
  if (heading === row) heading = null;
}

function turnTab(direction) {
  const tabs = $$("[role=tab]");
  tabs.at((tabs.findIndex((tab) => tab.ariaSelected === "true") + direction) % tabs.length)?.click();
}

/** Presses a control of the open mail or, while none is open, of the focused or else the newest row. */
function press(selector, lack) {
  const mail = $(".reader") ?? document.activeElement.closest(".row") ?? rows()[0];
  const control = mail && $(selector, mail);
  if (control) control.click();
  else if (mail) toast(lack);
}

function onChosen(action) {
  if (selected().length) act(`${action}-selected`);
  else if ($(".reader")) act(action);
}

function toggleRow() {
  const row = document.activeElement.closest(".row") ?? $(".row:has([aria-current])");
  if (row) select([row], !$("input", row).checked);
}

function back() {
  if ($(".menu[open]")) $(".menu[open]").open = false;
  else if (selected().length) select(selected(), false);
  else if ($(".reader")) openPane(home);
}

async function search() {
  if (!$("#search")) return location.assign(home);
  if (listIsHidden()) await openPane(home);
  $("#search").focus();
  $("#search").select();
}

const shortcuts = {
  j: () => step(1),
  k: () => step(-1),
  c: () => press("[data-action=copy-code]", "This mail has no code"),
  o: () => press("#open-link, .go", "This mail has no action link"),
  x: toggleRow,
  u: () => onChosen("unread"),
  t: () => onChosen("tag"),
  "#": () => onChosen("delete"),
  Delete: () => onChosen("delete"),
  m: () => act("exact"),
  "[": () => turnTab(-1),
  "]": () => turnTab(1),
  "/": search,
  "?": () => act("help"),
  Escape: back,
};

// Arrows keep their usual job everywhere else.
const arrows = {
  ArrowDown: [".row", "j"],
  ArrowUp: [".row", "k"],
  ArrowLeft: ["[role=tab]", "["],
  ArrowRight: ["[role=tab]", "]"],
};

export function startKeys() {
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const modified = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (modified || $("dialog[open]")) return;
    if (target.matches("input:not([type=checkbox]), select")) {
      if (key === "Escape" && !target.value) target.blur();
      return;
    }
    const [within, alias] = arrows[key] ?? [];
    const shortcut = shortcuts[within && target.closest(within) ? alias : key];
    if (!shortcut) return;
    event.preventDefault();
    shortcut();
  });
}
