// Scores mail with real spam servers, on loopback and with local tests only.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { freePorts, startCatcher, temporaryFolder } from "./catcher.mjs";

// The string that every spam filter takes for spam.
const gtube = "XJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X";

async function startServer(t, command, args) {
  const PATH = `${process.env.PATH}:/usr/sbin`;
  const server = spawn(command, args, { env: { ...process.env, PATH }, detached: true, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  server.stderr.on("data", (chunk) => (log += chunk));
  await once(server, "spawn");
  const exited = once(server, "exit");
  // Rspamd is slow to stop by itself, so the whole process group is ended.
  t.after(() => server.exitCode === null && process.kill(-server.pid, "SIGKILL") && exited);
  return () => assert.equal(server.exitCode, null, log);
}

/** Asks again while the server is starting. */
async function score(catcher, assertRunning, mail) {
  await catcher.send({ to: "reader@example.com", ...mail });
  const { body } = await catcher.api("GET", "/v1/messages");
  for (const deadline = Date.now() + 90_000; ; await delay(200)) {
    assertRunning();
    const answer = await catcher.api("POST", `/v1/messages/${body.messages[0].id}/checks/spam`);
    if (answer.status === 200) return answer.body;
    assert.ok(answer.status === 502 && Date.now() < deadline, answer.body.detail);
  }
}

test("SpamAssassin scores a mail", async (t) => {
  const [port] = await freePorts(1);
  const running = await startServer(t, "spamd", [
    `--listen=127.0.0.1:${port}`,
    "--local",
    "--cf=dns_available no",
    "--cf=use_bayes 0",
    "--nouser-config",
    "--max-children=1",
    "--syslog=stderr",
    ...(process.getuid() === 0 ? ["--username=nobody"] : []),
  ]);
  const catcher = await startCatcher(t, { args: [`--spamassassin=127.0.0.1:${port}`] });

  const plain = await score(catcher, running, { subject: "Your order", text: "Schön, it has shipped." });
  assert.deepEqual([plain.server, plain.isSpam, plain.threshold], ["SpamAssassin", false, 5]);

  const spam = await score(catcher, running, { subject: "Offer", html: `<p>${gtube}</p>` });
  assert.equal(spam.isSpam, true);
  assert.deepEqual([spam.rules[0].name, spam.rules[0].score], ["GTUBE", 1000]);
  assert.match(spam.rules[0].description, /Generic Test/);
  const sum = spam.rules.reduce((total, rule) => total + rule.score, 0);
  assert.ok(Math.abs(sum - spam.score) < 0.5, JSON.stringify(spam));
});

test("Rspamd scores a mail", async (t) => {
  const [port] = await freePorts(1);
  // Rspamd insists on a name server, so it gets one that answers nothing.
  const dns = createSocket("udp4");
  await once(dns.bind(0, "127.0.0.1"), "listening");
  t.after(() => dns.close());
  const folder = temporaryFolder();
  writeFileSync(join(folder, "suffixes"), "com\n"); // the whole list is slow to compile
  writeFileSync(
    join(folder, "rspamd.conf"),
    `options {
       filters = "regexp"; pidfile = "${folder}/pid"; tempdir = "${folder}"; hs_cache_dir = "${folder}"; disable_hyperscan = true;
       url_tld = "${folder}/suffixes"; dns { nameserver = ["127.0.0.1:${dns.address().port}"]; }
     }
     logging { type = "console"; level = "warning"; }
     actions { reject = 15; add_header = 6; }
     worker "normal" { bind_socket = "127.0.0.1:${port}"; count = 1; }
     regexp { SHOUTS { re = "Subject=/!!!/H"; score = 7.5; description = "The subject shouts"; } }`,
  );
  const running = await startServer(t, "rspamd", ["--no-fork", "--insecure", `--config=${folder}/rspamd.conf`]);
  const catcher = await startCatcher(t, { args: [`--rspamd=127.0.0.1:${port}`] });

  const plain = await score(catcher, running, { subject: "Your order", text: "It has shipped." });
  assert.deepEqual([plain.server, plain.score, plain.isSpam, plain.rules], ["Rspamd", 0, false, []]);

  assert.deepEqual(await score(catcher, running, { subject: "Offer!!!", text: "Buy now." }), {
    server: "Rspamd",
    score: 7.5,
    threshold: 15,
    isSpam: true,
    rules: [{ name: "SHOUTS", score: 7.5, description: "The subject shouts" }],
  });
  assert.equal((await score(catcher, running, { subject: "Offer", text: gtube })).isSpam, true);
});
