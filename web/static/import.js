// Imports .eml files that are dropped on the page or chosen in a dialog.
import { $, answer, plural, toast } from "./dom.js";
import { showMail } from "./navigation.js";
import { address, request } from "./server.js";

// A page without the list is left for the imported mail, so the next page reports the result.
const resultPrefix = "#imported=";

async function importFile(file) {
  if (!/\.eml$/i.test(file.name) && file.type !== "message/rfc822") throw new Error("It is not an .eml file.");
  const response = await request("POST", "/import", file);
  return (await response.json()).id;
}

async function importFiles(files) {
  const ids = [];
  const failures = [];
  for (const file of files) {
    try {
      ids.push(await importFile(file));
    } catch (error) {
      failures.push(`${file.name}: ${error.message}`);
    }
  }
  if (failures.length > 0) await reportFailures(ids.length, failures);
  if (ids.length === 0) return;
  const url = address(`/messages/${ids.at(-1)}`);
  if (!$("#list")) return location.assign(url + resultPrefix + ids.length);
  reportImported(ids.length);
  await showMail(url);
}

const reportImported = (count) => toast(`${plural(count, "mail")} imported`);

function reportFailures(imported, failures) {
  const items = failures.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  $("#import-report ul").replaceChildren(...items);
  return answer($("#import-report"), `${plural(imported, "mail")} imported, ${plural(failures.length, "file")} left out`);
}

function reportResultOfLastPage() {
  if (!location.hash.startsWith(resultPrefix)) return;
  reportImported(Number(location.hash.slice(resultPrefix.length)));
  history.replaceState(null, "", location.pathname + location.search);
}

export function startImport() {
  reportResultOfLastPage();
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
