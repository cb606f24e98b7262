// Listens for changes, and says whether it can.
import { $, delay } from "./dom.js";
import { go, isWaiting, showMail } from "./navigation.js";
import { preferences } from "./preferences.js";
import { refreshList, refreshPane } from "./refresh.js";
import { unlessRunning } from "./repeats.js";
import { abortReads, address } from "./server.js";
import { showCounts } from "./title.js";
import { view } from "./view.js";

const pollEveryMs = 2000;
const pollTimeoutMs = 4000;
const maxSilenceMs = 7000; // the server sends a heartbeat every three seconds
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

/** Reads the page's live parts again, resting as long as each round took, and not in a hidden tab. */
async function readWhileStale() {
  while (stale && !document.hidden) {
    stale = false;
    const began = performance.now();
    if (isWaiting()) await go(view.wanted, "replace");
    await Promise.allSettled([refreshList(), refreshPane()]);
    await delay(Math.max(100, performance.now() - began));
  }
}

const catchUp = () => unlessRunning("catch up", readWhileStale);

let announced; // the newest mail so far

// Times are compared, since sequence numbers start again with a new database.
function notify(newest) {
  const isFirstUpdate = announced === undefined;
  announced ??= { id: "", at: 0 };
  if (!newest || newest.id === announced.id || newest.at < announced.at) return;
  announced = newest;
  if (isFirstUpdate || !preferences.notify || window.Notification?.permission !== "granted") return;
  new Notification(newest.subject, { body: `To ${newest.to}`, tag: "catcher", renotify: true }).onclick = () => {
    window.focus();
    showMail(address(`/messages/${newest.id}`));
  };
}

function applyUpdate(update, state) {
  showState(state);
  showCounts(update);
  notify(update.newest);
  if (update.heartbeat && !isWaiting()) return;
  stale = true;
  catchUp();
}

let socket;
let heardAt;

function connect() {
  socket?.close();
  socket = new WebSocket(address("/live").href.replace(/^http/, "ws"));
  heardAt = Date.now();
  socket.onmessage = ({ data }) => {
    heardAt = Date.now();
    applyUpdate(JSON.parse(data), "live");
  };
}

// A socket stays open when the server stalls or the network drops, so silence counts as down.
const isSilent = () => Date.now() - heardAt > maxSilenceMs;
const isLive = () => socket.readyState === WebSocket.OPEN && !isSilent();

async function fetchUpdate() {
  try {
    const response = await fetch(address("/live"), { signal: AbortSignal.timeout(pollTimeoutMs) });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

/** Asks for an update while the socket is down, and tries the socket again once catcher answers. */
async function poll() {
  if (isLive()) return;
  const update = await fetchUpdate();
  if (isLive()) return;
  if (!update) {
    showState("offline");
    socket.close(); // a new socket starts with a full update, which makes up for the reads that are lost
    abortReads();
    return;
  }
  if (socket.readyState >= WebSocket.CLOSING || isSilent()) connect();
  applyUpdate(update, "polling");
}

export function startLive() {
  document.addEventListener("visibilitychange", catchUp);
  connect();
  setInterval(() => unlessRunning("poll", poll), pollEveryMs);
}
