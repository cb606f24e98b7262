// What every module needs: finding elements, and talking to the person.
export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const delay = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let toastTimer;

/** Says something briefly. Longer text stays longer. */
export function toast(text) {
  $("#toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").textContent = ""), 2000 + 50 * text.length);
}

/** Shows a dialog, and resolves to whether it was closed with yes. */
export function answer(dialog, title) {
  $("h2", dialog).textContent = title;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

export const confirmDeletion = (what) => answer($("#confirm"), `Delete ${what}?`);

/** Asks for a line of text, and returns "" if the person cancels. */
export async function ask(title, verb, suggestion = "") {
  const input = $("#ask input");
  input.value = suggestion;
  $("#ask .primary").textContent = verb;
  return (await answer($("#ask"), title)) ? input.value.trim() : "";
}

export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
  } catch (cause) {
    // A page on plain HTTP has no navigator.clipboard, unless it is on localhost.
    const focused = document.activeElement;
    const holder = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "unseen" });
    document.body.append(holder);
    holder.select();
    const copied = document.execCommand("copy");
    holder.remove();
    focused.focus({ preventScroll: true });
    if (!copied) throw new Error("The browser did not allow copying.", { cause });
  }
  toast(`${what} copied`);
}
