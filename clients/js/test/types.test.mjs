import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import openapiTS, { astToString } from "openapi-typescript";
import { packageRoot, startCatcher, temporaryFolder, typeErrors } from "./support.mjs";

const schemas = [
  "Checks",
  "ClaimRequest",
  "Cursor",
  "DeliveryEventRequest",
  "DeliveryEventResult",
  "Expectation",
  "ExpectRequest",
  "FaultRequest",
  "FaultRule",
  "Message",
  "MessageList",
  "Provider",
  "Receipt",
];

const pairs = [
  ...schemas.map((name) => [`api.${name}`, `Schemas["${name}"]`]),
  ["api.InboxData", 'Schemas["Inbox"]'],
  ["api.InboxRequest", 'Schemas["InboxRequest"]'],
  ["api.ListRequest", 'NonNullable<operations["listMessages"]["parameters"]["query"]>'],
];

// Types that differ only by an optional field fit each other, so each pair is also compared with all fields required.
const comparison = `
import type * as api from ${JSON.stringify(join(packageRoot, "src/api.js"))};
import type { components, operations } from "./openapi.js";
type Schemas = components["schemas"];
type Full<T> = T extends object ? { [K in keyof T]-?: Full<T[K]> } : T;
type Both<T> = [T, Full<T>];
${pairs
  .flatMap((pair) => [pair, pair.toReversed()])
  .map(([a, b]) => `(value: Both<${a}>): Both<${b}> => value;`)
  .join("\n")}
`;

test("the package's types are those of the server's OpenAPI document", async (t) => {
  const { body: document } = await (await startCatcher(t)).api("GET", "/openapi.json");
  const folder = temporaryFolder();
  writeFileSync(join(folder, "comparison.ts"), comparison);
  async function compare() {
    writeFileSync(join(folder, "openapi.ts"), astToString(await openapiTS(structuredClone(document))));
    return typeErrors([join(folder, "comparison.ts")]);
  }
  assert.equal(await compare(), "");

  document.components.schemas.CodeSpec.properties.alphabet = { type: "string" };
  assert.match(await compare(), /alphabet/, "a new optional field goes unnoticed");
});
