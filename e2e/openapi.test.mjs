// Generates a Go client from the OpenAPI document, in a module of its own, and gets a code with it.
import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { projectRoot, run, startCatcher, temporaryFolder } from "./catcher.mjs";

const generator = "github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0";
const runtime = "github.com/oapi-codegen/runtime@v1.10.1";

test("oapi-codegen makes a client that compiles and works", async (t) => {
  const catcher = await startCatcher(t);
  const cwd = temporaryFolder();
  const go = (...args) => run("go", args, { cwd });
  writeFileSync(join(cwd, "openapi.json"), await (await fetch(`${catcher.url}/openapi.json`)).text());
  copyFileSync(join(projectRoot, "e2e", "testdata", "openapi", "main.go"), join(cwd, "main.go"));

  await go("mod", "init", "example.com/app");
  await go("run", generator, "-generate", "types,client", "-package", "main", "-o", "client.go", "openapi.json");
  await go("get", runtime);
  await go("mod", "tidy");
  const { stdout } = await go("run", ".", catcher.url);
  assert.equal(stdout, "ok\nclaimed 481516\nalready_claimed\n");
});
