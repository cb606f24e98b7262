// The MCP server, as the official TypeScript SDK uses it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { DEFAULT_REQUEST_TIMEOUT_MSEC } from "@modelcontextprotocol/sdk/shared/protocol.js";
import { catcherBinary, startCatcher } from "./catcher.mjs";

const transports = {
  http: (catcher) => new StreamableHTTPClientTransport(new URL(`${catcher.url}/mcp`)),
  stdio: async (catcher) => new StdioClientTransport({ command: await catcherBinary(), args: ["mcp", "--url", catcher.url] }),
};

const address = "reader@example.com";
const mail = { to: address, subject: "Sign in", text: "Your code is 481516" };

async function connect(t, transport) {
  const catcher = await startCatcher(t);
  const agent = new Client({ name: "test", version: "1" });
  await agent.connect(await transport(catcher));
  t.after(() => agent.close());
  const call = async (name, given, options) =>
    (await agent.callTool({ name, arguments: given }, undefined, options)).content[0].text;
  const [, inbox] = (await call("create_inbox", { address })).match(/^Inbox: (\w+)$/m);
  return { catcher, agent, call, inbox };
}

for (const [name, transport] of Object.entries(transports)) {
  test(`${name}: the default wait ends before the SDK's timeout`, async (t) => {
    const { agent } = await connect(t, transport);
    const { tools } = await agent.listTools();
    const waits = tools.map((tool) => tool.inputSchema.properties.waitMs).filter(Boolean);
    assert.equal(waits.length, 4);
    for (const wait of waits) assert.ok(wait.default <= DEFAULT_REQUEST_TIMEOUT_MSEC - 5000, `${wait.default}`);
  });

  test(`${name}: a waiting call reports progress`, async (t) => {
    const { catcher, call, inbox } = await connect(t, transport);
    let sent;
    const onprogress = () => (sent ??= catcher.send(mail));
    assert.match(await call("get_code", { inbox }, { onprogress }), /Code: 481516/);
    await sent;
  });

  for (const [kind, options] of Object.entries({ plain: {}, "with progress": { onprogress() {} } })) {
    test(`${name}: a cancelled call takes no mail (${kind})`, { timeout: 30_000 }, async (t) => {
      const { catcher, agent, call, inbox } = await connect(t, transport);
      const expiry = async () => (await catcher.api("GET", `/v1/inboxes/${inbox}`)).body.expiresAt;
      const unused = await expiry();
      const controller = new AbortController();
      const waiting = call("get_code", { inbox }, { ...options, signal: controller.signal });
      while ((await expiry()) === unused); // a wait extends the lease

      // The SDK reports the answer to a call that it has given up, which shows that the call has ended.
      const ended = new Promise((resolve) => (agent.onerror = resolve));
      controller.abort();
      await assert.rejects(waiting);
      assert.match((await ended).message, /unknown message ID/);

      await catcher.send(mail);
      assert.equal((await catcher.api("POST", "/v1/claims", { inbox, waitMs: 0 })).body.verdict, "claimed");
    });
  }
}
