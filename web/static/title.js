// The tab's title and the counts in the top bar.
import { $ } from "./dom.js";

export function showTitle() {
  const unread = Number($("#unread").textContent);
  const name = [$("#pane").dataset.title, "catcher"].filter(Boolean).join(" · ");
  document.title = unread ? `(${unread}) ${name}` : name;
}

export function showCounts(counts) {
  for (const name of ["unread", "faults"]) Object.assign($(`#${name}`), { textContent: counts[name], hidden: !counts[name] });
  showTitle();
}
