// What buttons do, by their data-action.
import { $, ask, confirmDeletion, copy, plural, toast } from "./dom.js";
import { listIsHidden, neighbour, select, selected, showNewest } from "./list.js";
import { currentSearch, home, openPane, refreshList, refreshPane } from "./navigation.js";
import { prefer, preferences } from "./preferences.js";
import { loadRemote } from "./preview.js";
import { release } from "./release.js";
import { address, change, request } from "./server.js";

const openID = () => $(".reader").dataset.id;
const selectedIDs = () => selected().map((row) => row.dataset.id);

async function changeOpen(action, more) {
  await change(action, [openID()], more);
  await Promise.all([refreshPane(), refreshList()]);
}

async function changeSelected(action, more) {
  await change(action, selectedIDs(), more);
  select(selected(), false);
  await refreshList(true);
}

async function tagWith(changer) {
  const tag = await ask("Tag name", "Add tag");
  if (tag) await changer("tag", { tag });
}

async function deleteOpen() {
  const seq = Number($(".reader").dataset.seq);
  const next = neighbour(seq, 1) ?? neighbour(seq, -1);
  await change("delete", [openID()]);
  await openPane(next && !listIsHidden() ? $(".subject", next) : home, "replace");
  await refreshList(true);
  toast("Mail deleted");
}

async function deleteSelected() {
  const ids = selectedIDs();
  if (ids.length > 1 && !(await confirmDeletion(plural(ids.length, "mail")))) return;
  await changeSelected("delete");
  if (ids.includes($(".reader")?.dataset.id)) await openPane(home, "replace");
  toast(`${plural(ids.length, "mail")} deleted`);
}

async function changeAll(action) {
  await change(action, [], { all: "true", q: currentSearch() });
  await refreshList(true);
}

async function deleteAll() {
  const everything = `all ${plural(Number($("#list").dataset.stored), "mail")}`;
  if (!(await confirmDeletion(currentSearch() ? `all mail that matches “${currentSearch()}”` : everything))) return;
  await changeAll("delete");
  await openPane(home, "replace");
}

async function check(button) {
  const results = $(`#checked-${button.dataset.check}`);
  button.disabled = true;
  try {
    results.innerHTML = await (await request("POST", `/messages/${openID()}/check/${button.dataset.check}`)).text();
  } finally {
    button.disabled = false;
  }
}

export async function showMail(url) {
  if (!$("#list")) return location.assign(url);
  await openPane(url);
  await refreshList(true);
}

const actions = {
  "copy-code": (button) => copy(button.dataset.copy, "Code"),
  "copy-link": (button) => copy(button.dataset.copy, "Link"),
  "copy-address": (button) => copy(button.dataset.copy, "Address"),
  "copy-block": (button) => copy(button.nextElementSibling.textContent, "Text"),

  unread: () => changeOpen("unread").then(() => toast("Marked as unread")),
  tag: () => tagWith(changeOpen),
  untag: (button) => changeOpen("untag", { tag: button.dataset.tag }),
  delete: deleteOpen,
  release,
  check,
  "read-selected": () => changeSelected("read"),
  "unread-selected": () => changeSelected("unread"),
  "tag-selected": () => tagWith(changeSelected),
  "delete-selected": deleteSelected,
  "read-all": () => changeAll("read"),
  "delete-all": deleteAll,
  newest: showNewest,

  "load-remote": loadRemote,
  "always-remote": () => prefer("remote", "on"),
  prefer: (button) => prefer(button.name, button.value),
  exact: () => prefer("exact", preferences.exact ? "" : "on"),

  help: () => $("#help").showModal(),
  dismiss: (button) => button.closest("dialog").close(),
  import: () => $("#import").click(),
  sample: async () => showMail(new URL((await request("POST", "/sample")).headers.get("Location"), location.origin)),
  "end-fault": (button) => request("DELETE", `/v1/faults/${button.dataset.id}`).finally(refreshPane),
  async "delete-run"({ dataset: { id } }) {
    if (!(await confirmDeletion(`run ${id} and its mail`))) return;
    await request("DELETE", `/v1/runs/${id}`);
    location.assign(address("/runs"));
  },
};

export async function act(name, button) {
  try {
    await actions[name](button);
  } catch (error) {
    toast(error.message);
  }
}

export function startActions() {
  document.addEventListener("click", ({ target }) => {
    for (const menu of document.querySelectorAll(".menu[open]")) {
      if (!menu.contains(target) || target.closest("a, button")) menu.open = false;
    }
    const button = target.closest("[data-action]");
    if (button) act(button.dataset.action, button);
  });
}
