// What the image holds, and its health check.
import assert from "node:assert/strict";
import { test } from "node:test";
import { image, inspect, shell, startContainer } from "./image.mjs";

test("the image is under 35 MB", async (t) => {
  const { Size } = await inspect(image);
  t.diagnostic(`${(Size / 1e6).toFixed(1)} MB`);
  assert.ok(Size < 35e6, `${Size} bytes`);
});

test("it exposes the ports that Mailpit's does", async () => {
  const { Config } = await inspect(image);
  assert.deepEqual(Object.keys(Config.ExposedPorts).sort(), ["1025/tcp", "1110/tcp", "8025/tcp"]);
});

test("the other names lead to the binary", async () => {
  const links = ["/mailpit", ...["MailHog", "sendmail", "mhsendmail"].map((name) => `/usr/local/bin/${name}`)];
  const targets = await shell(`realpath ${links.join(" ")}`);
  assert.deepEqual(targets.split("\n"), links.map(() => "/usr/local/bin/catcher"));
});

test("it holds the licence and the notices", async () => {
  const text = await shell("cd /usr/share/doc/catcher && cat LICENSE && grep -e ======== -e BusyBox THIRD_PARTY_NOTICES.txt");
  for (const name of ["The catcher authors", "caniemail.com", "modernc.org/sqlite@", "BusyBox"]) {
    assert.ok(text.includes(name), name);
  }
});

for (const [name, options, flags] of [
  ["a variable", ["--env", "CATCHER_HTTP=:9025"], []],
  ["a flag", [], ["--http", ":9025"]],
]) {
  test(`the health check follows a port set by ${name}`, async (t) => {
    const container = await startContainer(t, options, flags);
    assert.equal(await container.status(), "healthy");
    await container.exec("wget", "-q", "-O", "-", "http://127.0.0.1:9025/healthz");
  });
}

test("the health check fails where no server runs", async () => {
  // The shell reports the status, because Podman's API gives `docker run --rm` 0 whatever happened.
  assert.equal(await shell("catcher health; echo $?"), "1");
});
