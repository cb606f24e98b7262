import { accessSync, closeSync, constants, openSync, readSync } from "node:fs";
import { delimiter, join } from "node:path";

const FILE_NAME = process.platform === "win32" ? "catcher.exe" : "catcher";
const PLATFORM_PACKAGE = `catcher-mail-${process.platform}-${process.arch}`;

/** Finds the catcher program: in CATCHER_BINARY, else in this platform's package, else on PATH. */
export function findBinary(): string {
  const binary = process.env.CATCHER_BINARY?.trim() || inPlatformPackage() || onPath();
  if (!binary) {
    throw new Error(
      `The catcher program was not found. Install the package ${PLATFORM_PACKAGE}, put ${FILE_NAME} on PATH, ` +
        "or set CATCHER_BINARY to its path.",
    );
  }
  return binary;
}

function inPlatformPackage(): string | undefined {
  try {
    return require.resolve(`${PLATFORM_PACKAGE}/bin/${FILE_NAME}`);
  } catch {
    return undefined;
  }
}

function onPath(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, FILE_NAME)).find(isCatcherProgram);
}

/** Package managers put a script on PATH that runs this package's own `catcher` command. It would start itself. */
function isCatcherProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    const start = readStart(path);
    return !(start.startsWith("#!") && start.includes("catcher-mail"));
  } catch {
    return false;
  }
}

function readStart(path: string): string {
  const start = Buffer.alloc(4096);
  const file = openSync(path, "r");
  try {
    readSync(file, start);
  } finally {
    closeSync(file);
  }
  return start.toString();
}
