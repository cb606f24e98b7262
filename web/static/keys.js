// Keyboard shortcuts. The help dialog lists them.
import { act } from "./actions.js";
import { $, $$, toast } from "./dom.js";
import { listIsHidden } from "./list.js";
import { isWaiting, openPane, whenLoaded } from "./navigation.js";
import { isBrowserShortcut, repeatableKeys } from "./repeats.js";
import { select, selected } from "./selection.js";
import { newestRow, step } from "./stepping.js";
import { home } from "./view.js";

function turnTab(direction) {
  const tabs = $$("[role=tab]");
  tabs.at((tabs.findIndex((tab) => tab.ariaSelected === "true") + direction) % tabs.length)?.click();
}

/** Presses a control of the open mail or, while none is open, of the newest. */
async function press(selector, lack) {
  const mail = $(".reader") ?? (await newestRow());
  const control = mail && $(selector, mail);
  if (control) control.click();
  else if (mail) toast(lack);
}

async function onChosen(action) {
  if (selected().length) await act(`${action}-selected`);
  else if ($(".reader")) await act(action);
}

function toggleRow() {
  const row = document.activeElement.closest(".row") ?? $(".row:has([aria-current])");
  if (row && !$("input", row).disabled) select([row], !$("input", row).checked);
}

async function back() {
  if (selected().length) select(selected(), false);
  else if ($(".reader")) await openPane(home);
}

function closeMenu(menu) {
  menu.open = false;
  $("summary", menu).focus();
}

async function search() {
  if (!$("#search")) return location.assign(home);
  if (listIsHidden()) await openPane(home);
  $("#search").focus();
  $("#search").select();
}

const shortcuts = {
  j: () => step("older"),
  k: () => step("newer"),
  c: () => press("[data-action=copy-code]", "This mail has no code"),
  o: () => press("#open-link, .go", "This mail has no action link"),
  x: toggleRow,
  u: () => onChosen("unread"),
  t: () => onChosen("tag"),
  "#": () => onChosen("delete"),
  Delete: () => onChosen("delete"),
  z: () => act("undo"),
  m: () => act("exact"),
  "[": () => turnTab(-1),
  "]": () => turnTab(1),
  Escape: back,
};

// These run at once: the letters that follow a "/" must reach the search box.
const immediate = { "/": search, "?": () => act("help") };

// Arrows keep their usual job everywhere else.
const arrows = {
  ArrowDown: [".row", "j"],
  ArrowUp: [".row", "k"],
  ArrowLeft: ["[role=tab]", "["],
  ArrowRight: ["[role=tab]", "]"],
};

let queue = Promise.resolve();
let lastQueued = null; // null once the queue is empty

/** Runs shortcuts in order, each on the view that the one before it led to: a quick "j", "c" copies the next mail's code. */
function enqueue(key, isHeldDown) {
  const isRepeat = lastQueued?.key === key && (isHeldDown || !repeatableKeys.includes(key));
  if (isRepeat) return;
  const entry = { key };
  lastQueued = entry;
  queue = queue.then(async () => {
    await run(shortcuts[key]);
    if (lastQueued === entry) lastQueued = null;
  });
}

async function run(shortcut) {
  await whenLoaded();
  if (isWaiting()) return;
  try {
    await shortcut();
  } catch (error) {
    toast(error.message);
  }
}

function onKey(event) {
  const { target, key } = event;
  if (isBrowserShortcut(event) || $("dialog[open]")) return;
  if (key === "Escape" && $(".menu[open]")) return closeMenu($(".menu[open]"));
  if (target.matches("input:not([type=checkbox]), textarea, select")) {
    if (key === "Escape" && !target.value) target.blur();
    return;
  }
  const [within, alias] = arrows[key] ?? [];
  const name = within && target.closest(within) ? alias : key;
  if (!immediate[name] && !shortcuts[name]) return;
  event.preventDefault();
  if (immediate[name]) immediate[name]();
  else enqueue(name, event.repeat);
}

export function startKeys() {
  document.addEventListener("keydown", onKey);
}
