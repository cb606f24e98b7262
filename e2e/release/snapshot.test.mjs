// Installs a snapshot's files in empty folders, and runs a handoff with each. .ci/release builds the snapshot.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run, startCatcher, temporaryFolder } from "../catcher.mjs";

const dist = process.env.SNAPSHOT;
const { version } = JSON.parse(readFileSync(join(dist, "metadata.json"), "utf8"));
const MAIL = "Subject: Sign in\r\n\r\nYour code is 481516.\r\n";

const output = async (...command) => (await run(...command)).stdout.trim();

async function unpackArchive() {
  const folder = temporaryFolder();
  const goarch = process.arch === "x64" ? "amd64" : process.arch;
  await run("tar", ["-xzf", join(dist, `catcher_${version}_${process.platform}_${goarch}.tar.gz`)], { cwd: folder });
  return folder;
}

test("each platform has an archive with a right checksum", async () => {
  const checked = await output("sha256sum", ["--check", "checksums.txt"], { cwd: dist });
  const archives = ["darwin", "linux", "windows"].flatMap((os) =>
    ["amd64", "arm64"].map((arch) => `catcher_${version}_${os}_${arch}.${os === "windows" ? "zip" : "tar.gz"}`),
  );
  assert.deepEqual(checked.split("\n"), archives.map((name) => `${name}: OK`));
});

test("the archive", async (t) => {
  const folder = await unpackArchive();
  const binary = join(folder, "catcher");
  assert.deepEqual(readdirSync(folder).sort(), ["CHANGELOG.md", "LICENSE", "THIRD_PARTY_NOTICES.txt", "catcher"]);
  assert.match(readFileSync(join(folder, "THIRD_PARTY_NOTICES.txt"), "utf8"), /caniemail.*modernc\.org\/sqlite@/s);
  assert.equal(await output(binary, ["--version"]), `v${version}`);

  const catcher = await startCatcher(t, { binary });
  const env = { CATCHER_URL: catcher.url };
  const inbox = await output(binary, ["inbox"], { env });
  await catcher.send({ raw: MAIL, envelope: { from: "app@example.com", to: inbox } });
  assert.equal(await output(binary, ["code", "--inbox", inbox], { env }), "481516");
});

test("the npm package", async () => {
  const cwd = temporaryFolder();
  const options = { cwd, env: { PATH: process.env.PATH, HOME: process.env.HOME } };
  const client = join(dist, "npm", `catcher-mail-${version}.tgz`);
  const manifest = JSON.parse(await output("tar", ["-xzOf", client, "package/package.json"]));
  // These stand in for the registry. npm still has to pick this platform's package from the six.
  const overrides = Object.fromEntries(
    Object.entries(manifest.optionalDependencies).map(([name, wanted]) => [
      name,
      `file:${join(dist, "npm/binaries", `${name}-${wanted}.tgz`)}`,
    ]),
  );
  const packed = readdirSync(join(dist, "npm/binaries")).map((name) => `file:${join(dist, "npm/binaries", name)}`);
  assert.deepEqual(Object.values(overrides).sort(), packed.sort());
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ overrides }));
  await run("npm", ["install", "--offline", "--no-audit", client], options);

  const installed = readdirSync(join(cwd, "node_modules")).filter((name) => !name.startsWith("."));
  assert.deepEqual(installed, ["catcher-mail", `catcher-mail-${process.platform}-${process.arch}`]);
  assert.equal(await output("npx", ["--offline", "catcher-mail", "--version"], options), `v${version}`);

  const handoff = `
    import nodemailer from ${JSON.stringify(import.meta.resolve("nodemailer"))};
    import { startCatcher } from "catcher-mail";
    const catcher = await startCatcher();
    const inbox = await catcher.inbox();
    const transport = nodemailer.createTransport({ host: catcher.smtpHost, port: catcher.smtpPort });
    await transport.sendMail({ raw: ${JSON.stringify(MAIL)}, envelope: { from: "app@example.com", to: inbox.address } });
    console.log(await inbox.code());
    await catcher.stop();`;
  assert.equal(await output(process.execPath, ["--input-type=module", "--eval", handoff], options), "481516");
});

test("the wheel", async () => {
  const cwd = temporaryFolder();
  const [wheel] = readdirSync(join(dist, "python"));
  assert.equal(wheel, `catcher_mail-${version.replace("-dev.", ".dev")}-py3-none-any.whl`);
  await run(process.env.PYTHON, ["-m", "pip", "install", "--no-index", "--target", cwd, join(dist, "python", wheel)]);

  const handoff = `
import smtplib
from catcher_mail import Catcher, start_catcher
with start_catcher() as server:
    inbox = Catcher(server.url).inbox()
    with smtplib.SMTP(server.smtp_host, server.smtp_port) as smtp:
        smtp.sendmail("app@example.com", inbox.address, ${JSON.stringify(MAIL)})
    print(inbox.code())`;
  const env = { PATH: await unpackArchive() };
  assert.equal(await output(process.env.PYTHON, ["-c", handoff], { cwd, env }), "481516");
});
