// The list of refused deliveries.
import assert from "node:assert/strict";
import { test } from "node:test";
import { link, useBrowser } from "./browser.mjs";
import { startCatcher } from "./catcher.mjs";

const open = useBrowser();

const deliveries = (page) => page.getByRole("list", { name: "Refused deliveries" }).getByRole("listitem");

async function startRefusing(t) {
  const catcher = await startCatcher(t);
  await catcher.api("POST", "/v1/faults", { to: "*@example.com", reply: 550 });
  await assert.rejects(catcher.send({ to: "first@example.com" }));
  return catcher;
}

test("one mail to many recipients is one refused delivery", async (t) => {
  const catcher = await startRefusing(t);
  await assert.rejects(catcher.send({ to: Array.from({ length: 205 }, (_, i) => `reader${i}@example.com`) }));
  const page = await open(t, `${catcher.url}/refused`);
  assert.equal(await deliveries(page).count(), 2);
  assert.match(await deliveries(page).first().innerText(), /reader0@example.com, [^]*and 202 more/);
});

test("a full page of refused deliveries says so, and leads to the older ones", async (t) => {
  const catcher = await startRefusing(t);
  for (let batch = 0; batch < 10; batch++) {
    const sends = Array.from({ length: 10 }, (_, i) => catcher.send({ from: `app${batch}${i}@example.org`, to: "reader@example.com" }));
    await Promise.all(sends.map((send) => assert.rejects(send)));
  }
  const page = await open(t, `${catcher.url}/refused`);
  await page.getByText("These are the newest 100.").waitFor();
  await link(page, "Older").click();
  await link(page, "Newest").waitFor();
  assert.match(await deliveries(page).innerText(), /first@example.com/);
});
