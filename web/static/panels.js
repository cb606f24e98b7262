// The buttons in an open mail's tabs.
import { $, copy } from "./dom.js";
import { request } from "./server.js";

/** Copies a block of code. A block that shows only the start of its text names the path of all of it. */
export async function copyBlock(button) {
  const { whole } = button.dataset;
  if (!whole) return copy(button.nextElementSibling.textContent, "Text");
  const response = await request("GET", whole);
  return copy(await response.text(), "Text");
}

/** Runs the link check or the spam check, with the options that are ticked beside its button. */
export async function check(button) {
  const name = button.dataset.check;
  const options = new URLSearchParams(new FormData(button.form));
  const results = $(`#checked-${name}`);
  button.disabled = true;
  try {
    const response = await request("POST", `/messages/${$(".reader").dataset.id}/check/${name}`, options);
    results.innerHTML = await response.text();
  } finally {
    button.disabled = false;
  }
}
