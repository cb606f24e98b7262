import { type ChildProcess, type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { findBinary } from "./binary.js";
import { Catcher } from "./catcher.js";
import { refuseUnknown } from "./errors.js";

export interface StartOptions {
  /** A free port by default. */
  smtpPort?: number;
  /** A free port by default. */
  httpPort?: number;
  /** A database file. By default nothing is kept. */
  db?: string;
  /** More flags for the server, such as `["--domain", "example.org"]`. */
  args?: string[];
}

const HOST = "127.0.0.1";
const START_LIMIT_MS = 30_000;
const READY_LINE = /msg="catcher is ready" url=(?<url>\S+) .* smtp=\S+:(?<smtpPort>\d+)/;

/** A client of a catcher that this process started. */
export class StartedCatcher extends Catcher {
  readonly smtpHost = HOST;
  readonly #server: ChildProcess;

  constructor(
    server: ChildProcess,
    url: string,
    readonly smtpPort: number,
  ) {
    super(url);
    this.#server = server;
  }

  /** Stops the server, unless it has stopped already. */
  async stop(): Promise<void> {
    if (this.#server.exitCode !== null || this.#server.signalCode !== null) return;
    this.#server.ref();
    this.#server.kill();
    await once(this.#server, "exit");
  }
}

/** Starts a catcher on loopback, and returns when it takes mail. It stops at `stop()`, or when this process exits. */
export async function startCatcher(options: StartOptions = {}): Promise<StartedCatcher> {
  refuseUnknown("startCatcher", options, ["smtpPort", "httpPort", "db", "args"]);
  const { smtpPort = 0, httpPort = 0, db = ":memory:", args = [] } = options;
  const flags = [`--smtp=${HOST}:${smtpPort}`, `--http=${HOST}:${httpPort}`, `--db=${db}`, ...args];
  // The ports are read from a log line of level info.
  const server = spawn(findBinary(), ["serve", ...flags, "--log-level=info"], { stdio: ["ignore", "ignore", "pipe"] });
  const kill = () => server.kill();
  process.once("exit", kill);
  server.once("close", () => process.off("exit", kill));

  const ready = await waitUntilReady(server);
  server.stderr.resume(); // a full pipe would block the server
  if (server.stderr instanceof Socket) server.stderr.unref();
  server.unref();
  return new StartedCatcher(server, ready.url, Number(ready.smtpPort));
}

async function waitUntilReady(
  server: ChildProcessByStdio<null, null, Readable>,
): Promise<{ url: string; smtpPort: string }> {
  await once(server, "spawn").catch((error: unknown) => {
    throw new Error(`catcher did not start: ${(error as Error).message}. Check CATCHER_BINARY.`, { cause: error });
  });
  const limit = setTimeout(() => server.kill("SIGKILL"), START_LIMIT_MS);
  const log: string[] = [];
  try {
    for await (const line of createInterface(server.stderr)) {
      const ready = READY_LINE.exec(line);
      if (ready) return ready.groups as { url: string; smtpPort: string };
      log.push(line);
    }
  } finally {
    clearTimeout(limit);
  }
  const cause = server.killed ? `It was not ready after ${START_LIMIT_MS} ms.` : "It exited.";
  throw new Error([`catcher did not start. ${cause}`, ...log].join("\n"));
}
