import assert from "node:assert/strict";
import { once } from "node:events";
import { createConnection } from "node:net";
import { describe, test } from "node:test";
import { Catcher, HandoffError, UnreachableError } from "catcher-mail";
import { codeMail, failure, proxy, setUp } from "./support.mjs";

const verdicts = (outcome) => outcome.attempts.map((receipt) => `${receipt.attempt} ${receipt.verdict}`);

describe("a failure budget", { concurrency: true }, () => {
  test("triggers, acts and claims", async (t) => {
    const { server, inbox } = await setUp(t);
    await server.send(codeMail(inbox.address, "111213"));
    const receipt = await inbox.within({ totalMs: 30_000 }, () => server.send(codeMail(inbox.address, "481516")), {
      code: {},
    });
    assert.deepEqual([receipt.code, receipt.mayBeLate, verdicts(receipt)], ["481516", false, ["1 claimed"]]);
  });

  test("acts once by default, and its waits add up to less than totalMs", async (t) => {
    const { server } = await setUp(t);
    for (const [maxAttempts, want] of [
      [undefined, ["1 no_delivery"]],
      [2, ["1 no_delivery", "2 no_delivery"]],
    ]) {
      let waitedMs = 0;
      const url = await proxy(t, server, ({ body, forward }) => ((waitedMs += body.waitMs ?? 0), forward()));
      const inbox = await new Catcher(url).inbox();
      const action = t.mock.fn();
      const error = await failure(inbox.within({ totalMs: 3000, maxAttempts }, action), HandoffError);
      assert.deepEqual([verdicts(error), action.mock.callCount()], [want, want.length]);
      assert.ok(waitedMs > 0 && waitedMs < 3000, `${waitedMs} ms`);
    }
  });

  for (const [reply, want] of [
    [451, ["1 smtp_rejected", "2 claimed"]],
    [550, ["1 smtp_rejected"]],
  ]) {
    test(`after a ${reply} it makes ${want.length} attempt(s)`, async (t) => {
      const { server, inbox } = await setUp(t);
      await server.api("POST", "/v1/faults", { inbox: inbox.id, reply, times: 1 });
      const send = () => server.send(codeMail(inbox.address, "481516")).catch(() => {});
      const outcome = await inbox.within({ totalMs: 6000, maxAttempts: 3, settleMs: 0 }, send).catch((error) => error);
      assert.deepEqual(verdicts(outcome), want);
    });
  }

  test("waits for a delivery in progress, and does not repeat it", async (t) => {
    let smtp;
    const onReceipt = ({ verdict }) =>
      void (verdict === "delivery_in_progress" && smtp.end("Your code is 481516.\r\n.\r\nQUIT\r\n"));
    const { server, inbox } = await setUp(t, { onReceipt });
    const receipt = await inbox.within({ totalMs: 6000, maxAttempts: 3 }, async () => {
      smtp = createConnection(server.smtpPort, "127.0.0.1");
      await once(smtp, "data");
      smtp
        .resume()
        .write(
          `HELO app\r\nMAIL FROM:<app@example.com>\r\nRCPT TO:<${inbox.address}>\r\nDATA\r\nSubject: Code\r\n\r\n`,
        );
    });
    assert.deepEqual([receipt.code, verdicts(receipt)], ["481516", ["1 claimed"]]);
  });

  test("spends the rest on waiting when another mail rules out a second attempt", async (t) => {
    const onReceipt = ({ verdict }) => verdict === "filter_mismatch" && server.send(codeMail(inbox.address, "481516"));
    const { server, inbox } = await setUp(t, { onReceipt });
    const welcome = () => server.send({ to: inbox.address, subject: "Welcome", text: "Hello." });
    const receipt = await inbox.within({ totalMs: 6000, maxAttempts: 3 }, welcome, { subject: "code" });
    assert.deepEqual([receipt.code, verdicts(receipt)], ["481516", ["1 claimed"]]);
  });

  const late = (to) => codeMail(to, "111213", { date: new Date(Date.now() - 5000) });
  const fresh = (to) => codeMail(to, "481516");
  for (const [name, first, second] of [
    ["before", late, fresh],
    ["after", fresh, late],
  ]) {
    test(`passes over a late mail that comes ${name} the new one`, async (t) => {
      const mails = [second];
      // The other mail is sent only once the client holds the first.
      const onReceipt = async ({ verdict }) => {
        if (verdict !== "claimed") return;
        for (const mail of mails.splice(0)) await server.send(mail(inbox.address));
      };
      const { server, inbox } = await setUp(t, { onReceipt });
      const receipt = await inbox.within(
        { totalMs: 5000, maxAttempts: 2 },
        ({ attempt }) => attempt === 2 && server.send(first(inbox.address)),
      );
      assert.deepEqual(
        [receipt.code, receipt.lateMessageIds.length, verdicts(receipt)],
        ["481516", 1, ["1 no_delivery", "2 claimed"]],
      );
      await assert.rejects(inbox.code({ waitMs: 0 }), { verdict: "already_claimed" });
    });
  }

  test("says so when one mail came for two attempts", async (t) => {
    const { server, inbox } = await setUp(t);
    const warnings = [];
    process.on("warning", (warning) => warnings.push(warning.message));
    const receipt = await inbox.within(
      { totalMs: 5000, maxAttempts: 2 },
      ({ attempt }) => attempt === 2 && server.send(late(inbox.address)),
    );
    await inbox.release();
    assert.deepEqual([receipt.code, receipt.mayBeLate, receipt.lateMessageIds], ["111213", true, []]);
    assert.ok(warnings.some((warning) => warning.includes(receipt.messageId)));
  });

  test("ends an action that hangs", async (t) => {
    const { server, inbox } = await setUp(t);
    let signal;
    const hang = (attempt) => new Promise(() => (signal = attempt.signal));
    const error = await failure(inbox.within({ totalMs: 3000, maxAttempts: 3 }, hang), HandoffError);
    assert.match(error.message, /^no_delivery.*the action was still running/s);
    assert.deepEqual([verdicts(error), signal.aborted], [["1 no_delivery"], true]);
    const sendAndHang = () => new Promise(() => server.send(codeMail(inbox.address, "481516")));
    await assert.rejects(inbox.within({ totalMs: 3000 }, sendAndHang), /came, but the action was still running/);
  });

  test("waits for a silent server no longer than totalMs", async (t) => {
    const { server } = await setUp(t);
    const url = await proxy(t, server, ({ path, forward }) => path !== "/v1/claims" && forward());
    const error = await failure(
      (await new Catcher(url).inbox()).within({ totalMs: 2000 }, () => {}),
      UnreachableError,
    );
    assert.ok(error.message.match(/within (\d+) ms/)[1] <= 2000, error.message);
  });

  test("passes on the action's error and a cancellation, and refuses bad values before it acts", async (t) => {
    const { inbox } = await setUp(t);
    await assert.rejects(
      inbox.within({ totalMs: 30_000, maxAttempts: 2 }, () => Promise.reject(new Error("no button"))),
      /no button/,
    );
    const cancel = new AbortController();
    const cancelAndHang = () => new Promise(() => cancel.abort(new Error("enough")));
    await assert.rejects(inbox.within({ totalMs: 600_000 }, cancelAndHang, { signal: cancel.signal }), /enough/);
    for (const [said, budget, options] of [
      [/totalMs/, {}],
      [/totalMs/, { totalMs: "5000" }],
      [/maxAttempts/, { totalMs: 1000, maxAttempts: 0 }],
      [/"retries"/, { totalMs: 1000, retries: 2 }],
      [/"waitMs"/, { totalMs: 1000 }, { waitMs: 5 }],
    ]) {
      await assert.rejects(
        inbox.within(budget, () => assert.fail("it acted"), options),
        said,
      );
    }
  });
});
