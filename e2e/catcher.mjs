// Starts a catcher for a test and talks to it as an app and its test would.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import nodemailer from "nodemailer";

export const run = promisify(execFile);
export const projectRoot = fileURLToPath(new URL("..", import.meta.url));

let built;

/** The path in CATCHER_BINARY, else that of a binary built from this checkout. */
export async function catcherBinary() {
  if (process.env.CATCHER_BINARY) return resolve(process.env.CATCHER_BINARY);
  return (built ??= build());
}

async function build() {
  const binary = join(temporaryFolder(), "catcher");
  await run("go", ["build", "-o", binary, "./cmd/catcher"], { cwd: projectRoot });
  return binary;
}

let scratch;

/** A new folder that is removed when this process exits. */
export function temporaryFolder() {
  if (!scratch) {
    scratch = mkdtempSync(join(tmpdir(), "catcher-e2e-"));
    process.once("exit", () => rmSync(scratch, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratch, "t"));
}

/** Distinct loopback ports that nothing listens on. */
export async function freePorts(count) {
  const probes = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(probes.map((probe) => once(probe, "listening")));
  const ports = probes.map((probe) => probe.address().port);
  await Promise.all(probes.map((probe) => once(probe.close(), "close")));
  return ports;
}

/** A client of the catcher on these loopback ports. */
export class Client {
  constructor({ smtpPort, httpPort, basePath = "" }) {
    this.smtpPort = smtpPort;
    this.httpPort = httpPort;
    this.url = `http://127.0.0.1:${httpPort}${basePath}`;
  }

  /** Sends a nodemailer message; `{ raw, envelope }` sends bytes as they are. */
  send(mail) {
    return nodemailer
      .createTransport({ host: "127.0.0.1", port: this.smtpPort })
      .sendMail({ from: "app@example.com", ...mail });
  }

  /** Calls the JSON API and gives `{ status, body }`, whatever the status. */
  async api(method, path, json) {
    const response = await fetch(this.url + path, {
      method,
      ...(json && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(json) }),
    });
    const text = await response.text();
    return { status: response.status, body: text ? JSON.parse(text) : null };
  }
}

class Catcher extends Client {
  log = "";
  #process;
  #command;

  constructor(ports, command) {
    super(ports);
    this.#command = command;
  }

  /** Starts the process, or starts it again on the same ports and database, and waits until it takes mail. */
  async start() {
    const { binary, args, env } = this.#command;
    this.#process = spawn(binary, args, { env, stdio: ["ignore", "ignore", "pipe"] });
    this.#process.stderr.on("data", (chunk) => (this.log += chunk));
    await once(this.#process, "spawn");
    const deadline = Date.now() + 15_000;
    while (this.#running && Date.now() < deadline) {
      const health = await fetch(`${this.url}/healthz`).catch(() => null);
      if (health?.ok) return;
      await delay(10);
    }
    await this.stop("SIGKILL");
    throw new Error(`catcher did not start: ${this.log}`);
  }

  /** Stalls the process, with its connections left open, while `work` runs. */
  async frozen(work) {
    this.#process.kill("SIGSTOP");
    try {
      await work();
    } finally {
      this.#process.kill("SIGCONT");
    }
  }

  async stop(signal = "SIGTERM") {
    if (!this.#running) return;
    this.#process.kill(signal);
    await once(this.#process, "close");
  }

  get #running() {
    return this.#process.exitCode === null && this.#process.signalCode === null;
  }
}

/**
 * Starts a catcher with its own ports and database, and stops it when test `t` ends.
 * `args` and `env` add settings; `basePath` is a prefix such as "/mail"; `binary` is another build to run.
 */
export async function startCatcher(t, { args = [], env = {}, basePath = "", binary } = {}) {
  const [smtpPort, httpPort] = await freePorts(2);
  const catcher = new Catcher(
    { smtpPort, httpPort, basePath },
    {
      binary: binary ?? (await catcherBinary()),
      args: [
        `--smtp=127.0.0.1:${smtpPort}`,
        `--http=127.0.0.1:${httpPort}`,
        `--db=${join(temporaryFolder(), "mail.db")}`,
        ...(basePath ? [`--base-path=${basePath}`] : []),
        ...args,
      ],
      env: { ...process.env, ...env },
    },
  );
  await catcher.start();
  t.after(() => catcher.stop());
  return catcher;
}
