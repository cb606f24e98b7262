import assert from "node:assert/strict";
import { test } from "node:test";
import { startCatcher } from "./catcher.mjs";
import { senders, sendSignIn } from "./senders.mjs";

for (const [name, sender] of Object.entries(senders)) {
  test(`mail from ${name} is claimed once, even across kill -9`, async (t) => {
    const catcher = await startCatcher(t);
    const { inbox, code, link } = await sendSignIn(catcher, sender);

    const { body: first } = await catcher.api("POST", "/v1/claims", { inbox });
    assert.deepEqual([first.verdict, first.code, first.verificationUrl], ["claimed", code, link]);

    await catcher.stop("SIGKILL");
    await catcher.start();
    const { body: second } = await catcher.api("POST", "/v1/claims", { inbox, waitMs: 0 });
    assert.equal(second.verdict, "already_claimed");
  });
}
