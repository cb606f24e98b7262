// Which user the server runs as, and where it keeps mail, for the ways that people start a container.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { inspect, removeVolumes, shell, startContainer, volumeAfter } from "./image.mjs";

after(removeVolumes);

const ROOTS_FOLDER = "chown 0:0 . && chmod 755 .";
const NOT_KEPT = /mail is NOT kept/;
const words = (text) => text.split(" ").filter(Boolean);

async function startHealthy(t, options) {
  const container = await startContainer(t, words(options));
  assert.equal(await container.status(), "healthy", await container.log());
  return container;
}

async function assertRunsAs(container, uid) {
  const threads = await container.exec("sh", "-c", "grep -h -e ^Uid -e ^CapPrm /proc/1/task/*/status | sort -u");
  assert.deepEqual(threads.split(/\s+/), ["CapPrm:", "0000000000000000", "Uid:", uid, uid, uid, uid]);
}

/** Takes a mail that is too large to hold in memory, and a backup. Both create files long after the start. */
async function assertTakesMail(container) {
  const attachments = [{ filename: "large.bin", content: Buffer.alloc(8e6) }];
  await container.send({ to: "reader@example.com", text: "Your code is 481516.", attachments });
  const claim = await container.api("POST", "/v1/claims", { to: "reader@example.com", since: "2000-01-01T00:00:00Z" });
  assert.equal(claim.body.code, "481516");
  const backup = await fetch(`${container.url}/v1/backup`);
  assert.match((await backup.text()).slice(0, 500), /^SQLite format 3/);
}

async function assertRefuses(t, options, advice) {
  const container = await startContainer(t, words(options));
  assert.equal(await container.status(), "exited");
  assert.equal((await inspect(container.id)).State.ExitCode, 1);
  assert.match(await container.log(), advice);
}

for (const [name, uid, options] of [
  ["with no settings", "65534", ""],
  ["as any user, on a read-only root", "1000650000", "--user 1000650000:0 --read-only --cap-drop ALL"],
  ["with memory storage on a read-only root", "65534", "--read-only --env MH_STORAGE=memory"],
  ["with a database in folders that do not exist", "65534", "--env MP_DATABASE=/var/lib/mailpit/mail.db"],
  ["as root without capabilities", "0", "--cap-drop ALL"],
]) {
  test(`it works ${name}`, async (t) => {
    const container = await startHealthy(t, options);
    await assertRunsAs(container, uid);
    await assertTakesMail(container);
    const log = await container.log();
    assert.doesNotMatch(log, NOT_KEPT);
    assert.equal(log.includes("stays root"), uid === "0");
  });
}

for (const [name, uid, owner, settings] of [
  ["Mailpit's volume, which root owns", "65534", "0", "--env MP_DATABASE=/data/mailpit.db"],
  ["MailHog's volume, which a user owns", "1000", "1000", "--env MH_STORAGE=maildir --env MH_MAILDIR_PATH=/data"],
]) {
  test(`it keeps mail on ${name}`, async (t) => {
    const volume = await volumeAfter(`echo old > mailpit.db && chown -R ${owner}:${owner} . && chmod 755 .`);
    const options = `--read-only --volume ${volume}:/data ${settings}`;
    const first = await startHealthy(t, options);
    await assertRunsAs(first, uid);
    await assertTakesMail(first);
    await first.remove();

    const second = await startHealthy(t, options);
    assert.equal((await second.api("GET", "/api/v2/messages?limit=0&start=1")).body.total, 1);
    const untouched = await shell("cd /old && stat -c %u . mailpit.db && cat mailpit.db", "--volume", `${volume}:/old`);
    assert.deepEqual(untouched.split("\n"), [owner, owner, "old"]);
  });
}

test("with no database setting and no writable /data, it says that mail is not kept", async (t) => {
  const volume = await volumeAfter(ROOTS_FOLDER);
  for (const mount of ["/data", "/data:ro"]) {
    const container = await startHealthy(t, `--user 1000 --read-only --volume ${volume}:${mount}`);
    await assertTakesMail(container);
    assert.match(await container.log(), NOT_KEPT);
  }
});

test("a database that was named and cannot be written stops the start", async (t) => {
  const volume = await volumeAfter(ROOTS_FOLDER);
  for (const setting of ["MP_DATABASE=/data/mailpit.db", "CATCHER_DB=/data/catcher.db"]) {
    await assertRefuses(t, `--user 1000 --volume ${volume}:/data --env ${setting}`, /Give user 1000 access/);
  }
  await assertRefuses(t, `--volume ${volume}:/data:ro --env MP_DATABASE=/data/mailpit.db`, /Mount a writable volume/);
});

test("so does earlier mail in the default database that the user cannot open", async (t) => {
  const volume = await volumeAfter("touch catcher.db && chmod 600 catcher.db && chown -R 65534 . && chmod 755 .");
  await assertRefuses(t, `--user 1000 --volume ${volume}:/data`, /Give user 1000 access/);
  await assertRefuses(t, `--cap-drop ALL --volume ${volume}:/data`, /"user: 65534"/);
});

test("so does a folder that only root can reach", async (t) => {
  const volume = await volumeAfter("chmod 700 .");
  await assertRefuses(t, `--volume ${volume}:/private --env CATCHER_DB=/private/mail/a.db`, /reach and write to \/private\/mail/);
});

test("a key that the user cannot read stops the start", async (t) => {
  const volume = await volumeAfter("touch cert.pem key.pem && chmod 600 key.pem");
  const settings = "--env MP_SMTP_TLS_CERT=/keys/cert.pem --env MP_SMTP_TLS_KEY=/keys/key.pem";
  await assertRefuses(t, `--user 1000 --volume ${volume}:/keys ${settings}`, /MP_SMTP_TLS_KEY.*start the container as root/);
});
