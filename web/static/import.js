// Imports .eml files that are dropped on the page or chosen in a dialog.
import { showMail } from "./actions.js";
import { $, plural, toast } from "./dom.js";
import { address, request } from "./server.js";

async function importFiles(files) {
  let last;
  let failure = "";
  let imported = 0;
  for (const file of files) {
    try {
      if (!/\.eml$/i.test(file.name) && file.type !== "message/rfc822") throw new Error("It is not an .eml file.");
      last = await (await request("POST", "/v1/messages", new Blob([file], { type: "message/rfc822" }))).json();
      imported++;
    } catch (error) {
      failure = `. ${file.name} was left out: ${error.message}`;
    }
  }
  toast(`${plural(imported, "mail")} imported${failure}`);
  if (last) await showMail(address(`/messages/${last.id}`));
}

export function startImport() {
  const invite = (shown) => document.body.classList.toggle("dropping", shown);
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    invite(true);
  });
  document.addEventListener("dragleave", (event) => event.relatedTarget || invite(false));
  document.addEventListener("drop", (event) => {
    invite(false);
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    importFiles([...event.dataTransfer.files]);
  });
  $("#import").addEventListener("change", ({ target }) => {
    importFiles([...target.files]);
    target.value = "";
  });
}
