// Opens the next older or newer mail, also when the list does not have its row.
import { $ } from "./dom.js";
import { currentRows, rowOf } from "./list.js";
import { go, openList, openPane } from "./navigation.js";
import { refreshList } from "./refresh.js";
import { request } from "./server.js";
import { currentSearch, view } from "./view.js";

/** Opens the open mail's neighbour, or the first row, and reports whether there was one. `direction` is "older" or "newer". */
export async function step(direction, how = "push") {
  if (!$("#list")) return false;
  const open = $(".reader")?.dataset;
  const id = open ? listedNeighbour(open, direction) : currentRows()[0]?.dataset.id;
  if (id) return openRow(id, how);
  if (!open) return false;

  const query = new URLSearchParams({ from: open.cursor, direction, q: currentSearch() });
  const neighbour = await (await request("GET", `/neighbour?${query}`)).json();
  if (!neighbour.id) return false;
  if (rowOf(neighbour.id)) return openRow(neighbour.id, how);
  await go(new URL(neighbour.url, location.origin), how);
  if (!rowOf(neighbour.id)) await refreshList("newest");
  focusRow(neighbour.id);
  return true;
}

/** A list that lacks the open mail cannot tell what lies between that mail and its own rows. */
function listedNeighbour(open, direction) {
  if (!rowOf(open.id)) return undefined;
  const distance = (row) => Number(row.dataset.seq) - Number(open.seq);
  const rows = currentRows();
  const next = direction === "older" ? rows.find((row) => distance(row) < 0) : rows.findLast((row) => distance(row) > 0);
  return next?.dataset.id;
}

async function openRow(id, how) {
  focusRow(id);
  await openPane($(".subject", rowOf(id)), how);
  return true;
}

function focusRow(id) {
  const row = rowOf(id);
  if (!row) return;
  row.scrollIntoView({ block: "nearest" });
  $(".subject", row).focus({ preventScroll: true });
}

/** Brings the search's newest mail to the top of the list, and returns its row. */
export async function newestRow() {
  if (!$("#list")) return undefined;
  if (view.shown.searchParams.has("before")) await openList({ search: new URLSearchParams({ q: currentSearch() }) });
  else if (!$("#arrived").hidden || currentRows().length === 0) await refreshList("newest");
  const isNewest = !view.shown.searchParams.has("before") && $("#arrived").hidden;
  if (!isNewest) throw new Error("catcher cannot be reached.");
  return currentRows()[0];
}
