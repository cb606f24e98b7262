import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { before, test } from "node:test";
import { Catcher, startCatcher, UnreachableError } from "catcher-mail";
import { Client } from "../../../e2e/catcher.mjs";
import { catcherBinary, codeMail, failure, listen, packageRoot, run, temporaryFolder } from "./support.mjs";

before(async () => {
  process.env.CATCHER_BINARY = await catcherBinary();
});

test("startCatcher gives a catcher of its own, which takes mail until it is stopped", async (t) => {
  const [catcher, other] = await Promise.all([startCatcher({ args: ["--domain", "example.org"] }), startCatcher()]);
  t.after(() => Promise.all([catcher.stop(), other.stop()]));
  const inbox = await catcher.inbox();
  assert.match(inbox.address, /@example\.org$/);
  await new Client({ smtpPort: catcher.smtpPort }).send(codeMail(inbox.address, "481516"));
  assert.equal(await inbox.code(), "481516");
  assert.deepEqual((await other.list()).messages, []);

  await catcher.stop();
  await failure(new Catcher(catcher.url).inbox(), UnreachableError);
});

test("startCatcher says why catcher did not start", async (t) => {
  const smtpPort = Number(new URL(await listen(t, createServer())).port);
  await assert.rejects(startCatcher({ smtpPort }), new RegExp(`did not start.*${smtpPort}`, "s"));
  await assert.rejects(startCatcher({ args: ["--nonsense"] }), /did not start.*--nonsense/s);
  await assert.rejects(startCatcher({ port: 1025 }), /no option "port"; it takes smtpPort/);
});

test("a catcher that is not stopped ends with its process", { timeout: 60_000 }, async () => {
  const script = 'require("catcher-mail").startCatcher().then((catcher) => console.log(catcher.url))';
  const { stdout } = await run(process.execPath, ["-e", script], { cwd: packageRoot });
  const answers = () => fetch(`${stdout.trim()}/healthz`).then(Boolean, () => false);
  while (await answers());
});

test("the command finds the program in CATCHER_BINARY, the platform's package, then PATH", async () => {
  const modules = join(temporaryFolder(), "node_modules");
  const command = join(modules, "catcher-mail/dist/bin.js");
  cpSync(join(packageRoot, "dist"), dirname(command), { recursive: true });
  function writeProgram(path, script) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return path;
  }
  // npm links to the command, and pnpm and Yarn write a script that runs it.
  const wrapper = writeProgram(join(modules, "wrappers/catcher"), `exec ${process.execPath} ${command}`);
  mkdirSync(join(modules, ".bin"));
  symlinkSync(command, join(modules, ".bin/catcher"));
  await run("chmod", ["+x", command]);
  const env = { PATH: [join(modules, ".bin"), dirname(wrapper), join(modules, "system")].join(delimiter) };
  const runCommand = (more) => run(process.execPath, [command, "a b"], { env: { ...env, ...more } });

  await assert.rejects(runCommand(), { code: 127, stderr: /not found.*CATCHER_BINARY/ });
  writeProgram(join(modules, "system/catcher"), 'echo "PATH $1"');
  assert.equal((await runCommand()).stdout, "PATH a b\n");
  writeProgram(join(modules, `catcher-mail-${process.platform}-${process.arch}/bin/catcher`), "echo package");
  assert.equal((await runCommand()).stdout, "package\n");
  await assert.rejects(runCommand({ CATCHER_BINARY: writeProgram(join(modules, "own"), "exit 3") }), { code: 3 });
});

test("the command passes a signal on, and catcher stops cleanly", async () => {
  const args = [join(packageRoot, "dist/bin.js"), "--smtp=127.0.0.1:0", "--http=127.0.0.1:0", "--db=:memory:"];
  const command = spawn(process.execPath, args);
  await once(command.stderr, "data");
  command.kill();
  assert.deepEqual(await once(command, "close"), [0, null]);
});
