// The Release dialog. The server finishes and records a release even if this page is closed.
import { $, toast } from "./dom.js";
import { address, region, request } from "./server.js";

function showSending(dialog, isSending) {
  $("input", dialog).readOnly = isSending;
  $(".primary", dialog).disabled = isSending;
  $("[role=status]", dialog).hidden = !isSending;
  $("[role=alert]", dialog).hidden = true;
}

async function send(dialog, id) {
  showSending(dialog, true);
  try {
    const response = await request("POST", `/v1/messages/${id}/release`, JSON.stringify({ to: $("input", dialog).value }));
    const { to } = await response.json();
    dialog.close();
    toast(`Released to ${to.join(", ")}`);
  } catch (error) {
    if (!dialog.open) return toast(error.message);
    showSending(dialog, false);
    $("[role=alert]", dialog).textContent = error.message;
    $("[role=alert]", dialog).hidden = false;
    $("input", dialog).focus();
  }
}

export async function release() {
  const { id } = $(".reader").dataset;
  const { element: dialog } = await region("release", address(`/messages/${id}/release`));
  if (!dialog) throw new Error("This mail cannot be released: it was deleted, or catcher now runs without --relay.");

  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    send(dialog, id);
  });
  document.body.append(dialog);
  dialog.showModal();
}
