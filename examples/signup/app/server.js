import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { mailer } from "./mail.js";
import { page } from "./pages.js";
import { routes } from "./routes.js";
import { openTransport } from "./transports.js";

const { HOST = "127.0.0.1", PORT = 3000 } = process.env;
const { MAIL_QUEUE_MS = 0, MAIL_DELAY_MS = 0 } = process.env;
const appUrl = process.env.APP_URL ?? `http://127.0.0.1:${PORT}`;
const delays = { queueMs: Number(MAIL_QUEUE_MS), maxDelayMs: Number(MAIL_DELAY_MS) };
const handlers = routes(mailer({ transport: await openTransport(process.env), appUrl, ...delays }));
const sessions = new Map();

function sessionOf(request, response) {
  let id = request.headers.cookie?.match(/\bsession=([\w-]+)/)?.[1];
  if (!sessions.has(id)) {
    sessions.set((id = randomUUID()), {});
    response.setHeader("Set-Cookie", `session=${id}; Path=/; HttpOnly; SameSite=Lax`);
  }
  return sessions.get(id);
}

async function respond(request, response) {
  const url = new URL(request.url, appUrl);
  const handle = handlers[`${request.method} ${url.pathname}`];
  if (!handle) return [404, page("Not found")];
  const fields = request.method === "POST" ? new URLSearchParams(await text(request)) : url.searchParams;
  return [200, handle({ email: "", password: "", code: "", token: "", ...Object.fromEntries(fields) }, sessionOf(request, response))];
}

createServer(async (request, response) => {
  const [status, html] = await respond(request, response).catch((error) => [500, page(error.message)]);
  response.writeHead(status, { "Content-Type": "text/html; charset=utf-8" }).end(html);
}).listen(PORT, HOST, () => console.log(`listening on ${appUrl}`));
