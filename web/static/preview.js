// The HTML tab: the frame's width, its colour scheme and its remote content.
import { $, $$ } from "./dom.js";

const widths = { phone: 375, tablet: 768, desktop: 1200 };

export const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** Gives the frame the chosen width, and scales it down if the pane is narrower. */
function sizeFrame(choice) {
  const area = $("#preview-area");
  if (!area) return;
  const width = widths[choice] ?? area.clientWidth;
  const scale = width > area.clientWidth ? area.clientWidth / width : 1;
  const left = Math.floor(Math.max(area.clientWidth - width, 0) / 2); // half a pixel would blur the text
  area.style.setProperty("--left", `${left}px`);
  area.style.setProperty("--width", `${width}px`);
  area.style.setProperty("--scale", scale);
  $("#preview-size").textContent = scale < 1 ? `${width} px at ${Math.floor(scale * 100)}%` : `${width} px`;
}

let resizeObserver;

/** Brings the open mail's preview in line with the reader's preferences. */
export function showPreview(preferences) {
  resizeObserver?.disconnect();
  if (!$("#preview-area")) return;
  const chosen = {
    width: preferences.width ?? "",
    scheme: preferences.scheme || preferences.theme || (systemIsDark.matches ? "dark" : "light"),
  };
  for (const button of $$(".choices button")) {
    button.setAttribute("aria-pressed", button.value === chosen[button.name]);
  }
  $("#preview-html").style.colorScheme = chosen.scheme;
  sizeFrame(chosen.width);
  resizeObserver = new ResizeObserver(() => sizeFrame(chosen.width));
  resizeObserver.observe($("#preview-area"));
  if (preferences.remote) loadRemote();
}

export function loadRemote() {
  if (!$("#blocked")) return;
  $("#blocked").remove();
  // A new frame, since changing the address of this one would add a step to Back.
  const frame = $("#preview-html").cloneNode();
  const url = new URL(frame.src);
  url.searchParams.set("remote", "");
  frame.src = url;
  $("#preview-html").replaceWith(frame);
}
