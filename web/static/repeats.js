// Makes a double click, a held key or an impatient second try act once.

/** What acts when pressed: buttons, and links from a mail, which may work only once. */
const acting = "button, a[target=_blank]";

/** The keys that do no harm when held. */
export const repeatableKeys = ["j", "k", "[", "]", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "PageUp", "PageDown", "Tab"];

export function isBrowserShortcut(event) {
  return (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
}

const running = new Set();

/** Runs `work`, unless work of the same name is still under way. */
export async function unlessRunning(name, work) {
  if (running.has(name)) return;
  running.add(name);
  try {
    await work();
  } finally {
    running.delete(name);
  }
}

function isRepeatedClick({ detail: clickCount, target }) {
  return clickCount > 1 && target.closest(acting) !== null;
}

function isRepeatedKey(event) {
  const { key, target } = event;
  if (!event.repeat || repeatableKeys.includes(key) || isBrowserShortcut(event)) return false;
  if (key === "Enter") return true;
  if (key === " ") return target.matches(acting);
  return !target.matches("input:not([type=checkbox]), textarea, select");
}

function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Listens in the capture phase, so that no other listener sees a repeat. */
export function startRepeatGuard() {
  addEventListener("click", (event) => isRepeatedClick(event) && drop(event), true);
  addEventListener("keydown", (event) => isRepeatedKey(event) && drop(event), true);
}
