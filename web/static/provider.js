// The buttons that send the app a provider's delivery event.
import { $, toast } from "./dom.js";
import { request } from "./server.js";

export async function sendProviderEvent({ dataset: { type } }) {
  const event = { type, recipient: $("#event-recipient").value };
  const response = await request("POST", `/v1/messages/${$(".reader").dataset.id}/events`, JSON.stringify(event));
  const { status } = await response.json();
  toast(`Sent “${type}”. The app answered ${status}.`);
}
