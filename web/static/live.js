// Listens for changes, and says whether it can.
import { $ } from "./dom.js";
import { openPane, refreshList, refreshPane } from "./navigation.js";
import { preferences } from "./preferences.js";
import { address, request } from "./server.js";
import { showCounts } from "./title.js";

const retryMs = 2000;
const states = {
  live: ["Live", "New mail shows as it comes."],
  polling: ["Polling", "The WebSocket does not get through, so the page asks every two seconds."],
  offline: ["Reconnecting…", "catcher cannot be reached. The page will catch up when it can."],
};

function showState(state) {
  if ($("#connection").dataset.state === state) return;
  const [textContent, title] = states[state];
  Object.assign($("#connection"), { textContent, title }).dataset.state = state;
}

let stale = false;
let reading = false;

/** Reads the page's live parts again: one round at a time, resting as long as each took, and not in a hidden tab. */
async function catchUp() {
  if (reading) return;
  reading = true;
  while (stale && !document.hidden) {
    stale = false;
    const began = performance.now();
    const aiming = $("[data-live=steady] :is(a, button, summary):hover");
    if (aiming) stale = true;
    await Promise.allSettled([refreshList(), aiming || refreshPane()]);
    await new Promise((resolve) => setTimeout(resolve, Math.max(100, performance.now() - began)));
  }
  reading = false;
}

let announced;

function notify(newest) {
  const isNew = announced !== undefined && newest?.seq > announced;
  announced = Math.max(announced ?? 0, newest?.seq ?? 0);
  if (!isNew || !preferences.notify || window.Notification?.permission !== "granted") return;
  new Notification(newest.subject, { body: `To ${newest.to}`, tag: "catcher", renotify: true }).onclick = () => {
    const url = address(`/messages/${newest.id}`);
    window.focus();
    if ($("#list")) openPane(url);
    else location.assign(url);
  };
}

function applyUpdate(update, state) {
  showState(state);
  showCounts(update);
  stale = true;
  catchUp();
  notify(update.newest);
}

let socket;

function connect() {
  socket = new WebSocket(address("/live").href.replace(/^http/, "ws"));
  socket.onmessage = ({ data }) => applyUpdate(JSON.parse(data), "live");
}

/** Asks for an update while the socket is down, and tries the socket again once catcher answers. */
async function poll() {
  const isOpen = () => socket.readyState === WebSocket.OPEN;
  if (isOpen()) return;
  const update = await request("GET", "/live").then((response) => response.json()).catch(() => null);
  if (isOpen()) return;
  if (!update) return showState("offline");
  if (socket.readyState === WebSocket.CLOSED) connect();
  applyUpdate(update, "polling");
}

export function startLive() {
  document.addEventListener("visibilitychange", catchUp);
  connect();
  setInterval(poll, retryMs);
}
