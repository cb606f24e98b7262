// A server that stands for the hosts that a mail's HTML names.
import { once } from "node:events";
import { createServer } from "node:http";
import { pixel } from "./browser.mjs";

/** Serves `sheets` by path and an image at any other. It counts connections, since a preconnect makes no request. */
export async function startRemoteHost(t, sheets = {}) {
  const host = { connections: 0, paths: [] };
  const server = createServer((request, response) => {
    host.paths.push(request.url);
    const sheet = sheets[request.url];
    response.writeHead(200, { "Content-Type": sheet ? "text/css" : "image/png" }).end(sheet ?? pixel);
  });
  server.on("connection", () => host.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return Object.assign(host, { url: `http://127.0.0.1:${server.address().port}` });
}
