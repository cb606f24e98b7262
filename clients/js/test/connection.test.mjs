import assert from "node:assert/strict";
import http from "node:http";
import { createServer } from "node:net";
import { test } from "node:test";
import { inspect } from "node:util";
import { Catcher, UnreachableError } from "catcher-mail";
import { codeMail, failure, freePorts, listen, proxy, setUp, startCatcher, waiting } from "./support.mjs";

// A call that wrongly waited out this budget would meet the test's timeout.
const longWait = { since: new Date(), waitMs: 600_000 };
const bounded = { timeout: 60_000 };

test("the URL may hold credentials and a base path", async (t) => {
  const server = await startCatcher(t, { args: ["--auth=tester:p@ss/wörd%"], basePath: "/mail" });
  const at = (login) => server.url.replace("//", `//${login}@`);
  for (const url of [
    at("tester:p%40ss%2Fw%C3%B6rd%25"),
    ` ${at("tester:p@ss%2Fwörd%")}/\n`,
    at("tester:p@ss%2Fwörd%").slice("http://".length),
  ]) {
    const catcher = new Catcher(url);
    assert.equal(catcher.url, server.url);
    assert.match((await catcher.inbox()).address, /@/);
  }
  await assert.rejects(new Catcher(at("tester:wrong")).inbox(), { name: "RefusalError", status: 401 });
  for (const url of [at("tester:secret/word"), at("tester:12/secret"), "smtp://tester:secret@127.0.0.1"]) {
    assert.throws(
      () => new Catcher(url),
      (error) => /CATCHER_URL is not a URL/.test(error.message) && !inspect(error).includes("secret"),
    );
  }
});

test("a refused first connection is unreachable at once, and the password stays out", bounded, async () => {
  const [port] = await freePorts(1);
  const error = await failure(new Catcher(`http://tester:secret@127.0.0.1:${port}`).claim(longWait), UnreachableError);
  assert.match(error.message, new RegExp(`unreachable at http://127.0.0.1:${port}: .*ECONNREFUSED`));
  assert.doesNotMatch(inspect(error), /secret/);
});

test("what is no catcher is unreachable", bounded, async (t) => {
  const server = await startCatcher(t);
  await assert.rejects(new Catcher(`127.0.0.1:${server.smtpPort}`).claim(longWait), /unreachable.*does not speak HTTP/);
  await assert.rejects(new Catcher(server.url.replace("http", "https")).claim(longWait), UnreachableError);
  for (const status of [200, 302, 404]) {
    const url = await proxy(t, server, () => ({ status, body: "<h1>Hello</h1>" }));
    await assert.rejects(new Catcher(url).claim(longWait), new RegExp(`unreachable.*status ${status}`));
  }
});

test("a server that stops answering cannot hang a call", { ...bounded, concurrency: true }, async (t) => {
  const servers = {
    silent: [() => {}, /no answer came within 2100 ms/],
    "half an answer": [
      (socket) => socket.once("data", () => socket.write("HTTP/1.1 201 Created\r\nContent-Length: 99\r\n\r\n{")),
      /no answer came/,
    ],
    "always 502": [
      (socket) => socket.once("data", () => socket.end("HTTP/1.1 502 Bad Gateway\r\nConnection: close\r\n\r\n")),
      /502/,
    ],
  };
  await Promise.all(
    Object.entries(servers).map(([name, [serve, said]]) =>
      t.test(name, async (t) => {
        const catcher = new Catcher(await listen(t, createServer(serve)));
        assert.match((await failure(catcher.claim({ ...longWait, waitMs: 100 }), UnreachableError)).message, said);
      }),
    ),
  );
});

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`a restart by ${signal} in mid-wait is ridden out`, async (t) => {
    const { server, catcher } = await setUp(t);
    const inbox = await catcher.inbox({ address: "reader@example.com" });
    const code = inbox.code();
    await waiting(server, inbox);
    await server.stop(signal);
    await server.start();
    await server.send(codeMail(inbox.address, "481516"));
    assert.equal(await code, "481516");
  });
}

test("a lost answer is asked for again, with the same key and the rest of the budget", async (t) => {
  const { server } = await setUp(t);
  const seen = { "/v1/inboxes": [], "/v1/claims": [] };
  const url = await proxy(t, server, async ({ path, key, body, response, forward }) => {
    const answer = await forward();
    const tries = seen[path].push({ key, waitMs: body.waitMs, answer: answer.body });
    if (tries === 1) return void response.destroy();
    return tries <= 4 ? { status: 500 + tries, body: "<h1>Gateway</h1>" } : answer;
  });
  const inbox = await new Catcher(url).inbox();
  await server.send(codeMail(inbox.address, "481516"));
  await server.send(codeMail(inbox.address, "232425"));
  assert.equal(await inbox.code(), "481516");
  for (const tries of Object.values(seen)) {
    assert.equal(tries.length, 5);
    assert.equal(new Set(tries.map(({ key, answer }) => key + answer)).size, 1);
  }
  const waits = seen["/v1/claims"].map((call) => call.waitMs);
  assert.ok(waits[0] === 30_000 && waits.slice(1).every((ms, i) => ms < waits[i]), String(waits));
  assert.equal(await inbox.code({ waitMs: 0 }), "232425");
});

test("a cancelled claim rejects with the reason", bounded, async (t) => {
  const { server, catcher } = await setUp(t);
  const inbox = await catcher.inbox({ address: "reader@example.com" });
  const cancel = new AbortController();
  const claim = failure(inbox.claim({ waitMs: 600_000, signal: cancel.signal }));
  await waiting(server, inbox);
  cancel.abort(new Error("enough"));
  assert.equal(await claim, cancel.signal.reason);

  await server.send(codeMail(inbox.address, "481516"));
  await assert.rejects(inbox.claim({ signal: cancel.signal }), /enough/);
  await assert.rejects(new Catcher({ url: server.url, signal: cancel.signal }).inbox(), /enough/);
  assert.equal(await inbox.code({ waitMs: 0 }), "481516");
});

// With NODE_USE_ENV_PROXY, the global agent sends every request to HTTP_PROXY.
test("only a call to another machine uses the global agent", async (t) => {
  const server = await startCatcher(t);
  t.mock.method(http.globalAgent, "createConnection", () => {
    throw new Error("through the proxy");
  });
  await new Catcher(server.url).inbox();
  await assert.rejects(new Catcher("http://catcher.invalid").inbox(), /through the proxy/);
});

test("a fault is not added twice when its answer is lost", async (t) => {
  const { server } = await setUp(t);
  const url = await proxy(t, server, async ({ path, response, forward }) => {
    const answer = await forward();
    return path === "/v1/faults" ? void response.destroy() : answer;
  });
  const inbox = await new Catcher(url).inbox();
  await failure(inbox.fault({ reply: 451, times: 1 }), UnreachableError);
  assert.equal((await server.api("GET", "/v1/faults")).body.faults.length, 1);
});
