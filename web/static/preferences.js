// The reader's choices. They are kept in the browser, and shown as data attributes of <html>.
import { $$, toast } from "./dom.js";
import { showPreview, systemIsDark } from "./preview.js";
import { localise } from "./times.js";

const names = ["theme", "exact", "remote", "notify", "width", "scheme"];
export const preferences = document.documentElement.dataset;

export function prefer(name, value) {
  preferences[name] = value;
  try {
    localStorage.setItem(`catcher.${name}`, value);
  } catch {
    // Storage is switched off, so the choice lasts for this page.
  }
  showPreferences();
  localise(document);
}

/** Brings controls and the open mail in line with the choices. */
export function showPreferences() {
  for (const control of $$("[data-preference]")) {
    const value = preferences[control.dataset.preference] ?? "";
    if (control.type === "checkbox") control.checked = Boolean(value);
    else control.value = value;
  }
  showPreview(preferences);
}

async function choose(control) {
  const name = control.dataset.preference;
  let value = control.type !== "checkbox" ? control.value : control.checked ? "on" : "";
  if (name === "notify" && value && (await window.Notification?.requestPermission()) !== "granted") {
    toast("The browser does not allow notifications here. They need localhost or HTTPS, and your permission.");
    value = "";
  }
  prefer(name, value);
}

export function startPreferences() {
  try {
    for (const name of names) preferences[name] = localStorage.getItem(`catcher.${name}`) ?? "";
  } catch {
    // Storage is switched off.
  }
  systemIsDark.addEventListener("change", showPreferences);
  document.addEventListener("change", ({ target }) => target.dataset.preference && choose(target));
}
