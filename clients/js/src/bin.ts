#!/usr/bin/env node
// The package's `catcher` command. binary.ts knows this script by the name catcher-mail, so keep that in this comment.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { findBinary } from "./binary.js";

async function main(): Promise<number> {
  const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
  process.on("SIGTERM", () => child.kill("SIGTERM"));
  process.on("SIGHUP", () => child.kill("SIGHUP"));
  process.on("SIGINT", () => {
    // A terminal sends Ctrl-C to catcher too, and a second signal would end it without a clean stop.
    if (!process.stdin.isTTY) child.kill("SIGINT");
  });
  const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}

main().then(
  (code) => process.exit(code),
  (error: unknown) => {
    console.error(`catcher: ${(error as Error).message}`);
    process.exit(127);
  },
);
