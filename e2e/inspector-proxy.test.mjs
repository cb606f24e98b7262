// The inspector under --base-path, behind nginx, and with --auth.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { assertImageShows, button, connected, gone, heading, link, mailFrame, plainHost, row, titled, useBrowser, withLogo } from "./browser.mjs";
import { freePorts, projectRoot, run, startCatcher, temporaryFolder } from "./catcher.mjs";

const open = useBrowser();

/** Starts nginx in front of catcher. It listens for plain HTTP on `port`, and for HTTPS on `tlsPort`. */
async function startNginx(t, catcher, directives) {
  const [port, tlsPort] = await freePorts(2);
  const folder = temporaryFolder();
  const selfSigned = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${plainHost} -keyout key.pem -out cert.pem`;
  await run("openssl", selfSigned.split(" "), { cwd: folder });
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`).join(" ");
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${paths}
      server { listen 127.0.0.1:${port}; listen 127.0.0.1:${tlsPort} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        location /mail/ { proxy_pass http://127.0.0.1:${catcher.httpPort}; ${directives} } } }`,
  );
  const nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { stdio: "inherit" });
  await once(nginx, "spawn");
  t.after(() => nginx.kill("SIGKILL"));
  while (!(await fetch(`http://127.0.0.1:${port}/mail/healthz`).catch(() => null))) {
    assert.equal(nginx.exitCode, null, "nginx did not start");
    await delay(10);
  }
  return { port, tlsPort };
}

/** A mail comes live, opens with its image, is marked as read, and is deleted. */
async function readAndDelete(catcher, page) {
  await catcher.send({ to: "reader@example.com", ...withLogo });
  await titled(page, "(1) catcher");
  await link(page, "Welcome").click();
  await assertImageShows(mailFrame(page).getByAltText("Logo"));
  await titled(page, "Welcome · catcher");
  await page.getByRole("tab", { name: "Attachments" }).click();
  await assertImageShows(page.getByAltText("Preview of logo.png"));
  await button(page.getByRole("main"), "Delete").click();
  await gone(row(page, "Welcome"));
}

const upgrade = 'proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection "upgrade";';
const passHost = "proxy_set_header Host $host; proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;";

for (const [name, host, directives, state] of [
  ["its default Host", "127.0.0.1", upgrade, /^(Live|Polling)$/],
  ["Host $host", plainHost, upgrade + passHost, /^Live$/],
  ["no WebSocket", "127.0.0.1", "", /^Polling$/],
]) {
  test(`behind nginx with ${name}`, async (t) => {
    const catcher = await startCatcher(t, { basePath: "/mail" });
    const { port } = await startNginx(t, catcher, directives);
    const page = await open(t, `http://${host}:${port}/mail/`);
    await page.getByText(state).waitFor();
    t.diagnostic(await page.getByText(state).innerText());
    await readAndDelete(catcher, page);
  });
}

test("behind nginx with TLS, set up as the manual says, and through an outage", async (t) => {
  const manual = readFileSync(join(projectRoot, "docs/security.md"), "utf8");
  const [, directives] = manual.match(/proxy_pass .*\n([^}]+)/);
  const catcher = await startCatcher(t, { basePath: "/mail" });
  const { tlsPort } = await startNginx(t, catcher, directives);
  const origin = `https://${plainHost}:${tlsPort}`;
  const page = await open(t, "about:blank", { ignoreHTTPSErrors: true });
  const [socket] = await Promise.all([page.waitForEvent("websocket"), page.goto(`${origin}/mail/search?q=welcome`)]);
  assert.equal(socket.url(), `wss://${plainHost}:${tlsPort}/mail/live`);
  assert.equal(page.url(), `${origin}/mail/?q=welcome`);
  await connected(page);
  await readAndDelete(catcher, page);
  await button(page, "Undo").click();
  await heading(page, "Welcome").waitFor();
  assert.equal(socket.isClosed(), false);

  await catcher.stop();
  await link(page, "All").click();
  await page.getByText("catcher cannot be reached.").waitFor(); // and not nginx's own error page
  await catcher.start();
  await catcher.send({ to: "reader@example.com", subject: "Afterwards" });
  await row(page, "Afterwards").waitFor();
  await connected(page);
});

test("the base path without its slash keeps the search", async (t) => {
  const catcher = await startCatcher(t, { basePath: "/mail" });
  const page = await open(t, `${catcher.url}?q=invoice`);
  assert.equal(await page.getByRole("searchbox").inputValue(), "invoice");
});

test("with a login", async (t) => {
  const catcher = await startCatcher(t, { basePath: "/mail", args: ["--auth=reader:secret"] });
  const page = await open(t, `${catcher.url.replace("//", "//reader:secret@")}/`);
  await connected(page);
  await readAndDelete(catcher, page);
});
