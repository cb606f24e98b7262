// Keeps the shortcuts working after a click in the preview. The frame is sandboxed, so we never see the keys that it
// gets. We take the focus back, and give it to the frame for what only the frame can do, such as copying its text.
import { $ } from "./dom.js";

const keysForFrame = ["Control", "Meta", " ", "PageDown", "PageUp", "ArrowDown", "ArrowUp", "Home", "End"];

let holder = null; // has the focus in the frame's place
let lastKey = "";

const frameHasFocus = () => document.activeElement?.id === "preview-html";

function takeFocusBack() {
  if (!frameHasFocus()) return;
  holder = document.activeElement.parentElement;
  if (!holder.hasAttribute("tabindex")) holder.tabIndex = -1;
  holder.focus({ preventScroll: true, focusVisible: false });
}

export function startFrameFocus() {
  let holderHadFocus = false;
  document.addEventListener("focusin", ({ target }) => (holderHadFocus = target === holder));
  addEventListener("blur", () => {
    // The frame keeps the focus if the keyboard moved it there, and after a second press, which may open a context menu.
    if (lastKey !== "Tab" && !holderHadFocus) setTimeout(takeFocusBack);
  });
  document.addEventListener("pointermove", () => {
    if (lastKey !== "Tab") takeFocusBack(); // the pointer is outside the frame, or we would not hear of it
    if (!frameHasFocus()) lastKey = "";
  });
  document.addEventListener("keydown", ({ key, target }) => {
    lastKey = key;
    if (target === holder && keysForFrame.includes(key)) $("#preview-html", holder)?.contentWindow.focus();
  });
}
