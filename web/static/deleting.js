// Deletes mail. One mail goes without a question and can be undone; several go after a question.
import { $, confirmDeletion, plural, toast } from "./dom.js";
import { listCursor, listIsHidden } from "./list.js";
import { go, openPane } from "./navigation.js";
import { refreshList } from "./refresh.js";
import { selected } from "./selection.js";
import { address, change, request } from "./server.js";
import { step } from "./stepping.js";
import { currentSearch, home, listOf } from "./view.js";

const undoMs = 6000; // the server waits a little longer before it deletes
let undoable = null;
let undoTimer;

const openID = () => $(".reader")?.dataset.id;

async function deleteOne(id, subject) {
  await request("POST", `/messages/${id}/delete`);
  const wasOpen = id === openID();
  offerUndo({ id, wasOpen });
  $("#undo bdi").textContent = subject;
  if (wasOpen) await leaveOpenMail();
  await refreshList("own change");
}

async function leaveOpenMail() {
  const hasStepped = !listIsHidden() && ((await step("older", "replace")) || (await step("newer", "replace")));
  if (!hasStepped) await openPane(home, "replace");
}

function offerUndo(deletion) {
  undoable = deletion;
  $("#undo").hidden = !deletion;
  clearTimeout(undoTimer);
  if (deletion) undoTimer = setTimeout(offerUndo, undoMs, null);
}

export async function undoDelete() {
  if (!undoable) return toast("There is no delete to undo");
  const { id, wasOpen } = undoable;
  await request("POST", `/messages/${id}/undelete`);
  offerUndo(null);
  if (wasOpen) await openPane(address(`/messages/${id}`));
  await refreshList("own change");
  toast("The mail is back");
}

export const deleteOpen = () => deleteOne(openID(), $("#subject").textContent);

export async function deleteSelected() {
  const rows = selected();
  const ids = rows.map((row) => row.dataset.id);
  if (ids.length === 1) return deleteOne(ids[0], $(".subject", rows[0]).textContent);
  if (!(await confirmDeletion(plural(ids.length, "mail")))) return;
  const count = await change("delete", ids);
  toast(`${plural(count, "mail")} deleted`);
  if (ids.includes(openID())) await openPane(home, "replace");
  await refreshList("own change");
}

/** The form fields that select all matches of the list as it is shown now, and none that come later. */
export const allShown = () => ({ q: currentSearch(), upTo: listCursor() });

export async function deleteAll() {
  const all = allShown();
  const matches = await change("count", [], all);
  if (matches === 0) return toast("There is no mail to delete");
  const mails = plural(matches, "mail");
  if (!(await confirmDeletion(all.q ? `${mails} matching “${all.q}”` : `all ${mails}`))) return;
  const count = await change("delete", [], all);
  toast(`${plural(count, "mail")} deleted`);
  await go(listOf({ search: new URLSearchParams({ q: all.q }) }), "replace");
  await refreshList("newest");
}
