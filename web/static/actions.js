// What buttons do, by their data-action.
import { allShown, deleteAll, deleteOpen, deleteSelected, undoDelete } from "./deleting.js";
import { $, ask, confirmDeletion, copy, plural, toast } from "./dom.js";
import { showMail } from "./navigation.js";
import { check, copyBlock } from "./panels.js";
import { prefer, preferences } from "./preferences.js";
import { loadRemote } from "./preview.js";
import { sendProviderEvent } from "./provider.js";
import { refreshList, refreshPane } from "./refresh.js";
import { release } from "./release.js";
import { unlessRunning } from "./repeats.js";
import { select, selected } from "./selection.js";
import { address, change, request } from "./server.js";

const openID = () => $(".reader").dataset.id;
const outcomes = { read: "marked as read", unread: "marked as unread", tag: "tagged" };

async function changeOpen(action, more) {
  await change(action, [openID()], more);
  await Promise.all([refreshPane(), refreshList("own change")]);
}

async function changeMany(action, ids, more) {
  const count = await change(action, ids, more);
  toast(`${plural(count, "mail")} ${outcomes[action]}`);
  await refreshList("own change");
}

async function changeSelected(action, more) {
  const ids = selected().map((row) => row.dataset.id);
  await changeMany(action, ids, more);
  select(selected(), false);
}

async function tagWith(changer) {
  const tag = await ask("Tag name", "Add tag");
  if (tag) await changer("tag", { tag });
}

const actions = {
  "copy-code": (button) => copy(button.dataset.copy, `Code ${button.dataset.copy}`),
  "copy-link": (button) => copy(button.dataset.copy, "Link"),
  "copy-address": (button) => copy(button.dataset.copy, "Address"),
  "copy-block": copyBlock,

  unread: () => changeOpen("unread").then(() => toast("Marked as unread")),
  tag: () => tagWith(changeOpen),
  untag: (button) => changeOpen("untag", { tag: button.dataset.tag }),
  delete: deleteOpen,
  release,
  "provider-event": sendProviderEvent,
  check,
  "read-selected": () => changeSelected("read"),
  "unread-selected": () => changeSelected("unread"),
  "tag-selected": () => tagWith(changeSelected),
  "delete-selected": deleteSelected,
  "read-all": () => changeMany("read", [], allShown()),
  "delete-all": deleteAll,
  undo: undoDelete,
  newest: () => refreshList("newest"),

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
  // Buttons with the same data do the same thing, as does the key for them.
  const work = JSON.stringify({ action: name, ...button?.dataset });
  try {
    await unlessRunning(work, () => actions[name](button));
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
