// One HTTP request. It does not use fetch, which times out after 300 s, because a wait may last 10 minutes.
import * as http from "node:http";
import * as https from "node:https";
import { buffer } from "node:stream/consumers";

export interface Answer {
  status: number;
  body: Buffer;
}

export interface Exchange {
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
  /** Called once the connection is established. */
  onConnect: () => void;
}

// Node's global agents follow HTTP_PROXY if NODE_USE_ENV_PROXY is set, and a proxy cannot reach this machine's loopback.
const LOOPBACK_HOST = /^(127\.\d+\.\d+\.\d+|\[::1\]|(.+\.)?localhost)$/;
const AGENT_OPTIONS = { keepAlive: true, timeout: 5000 }; // those of the global agents
const directAgents = { http: new http.Agent(AGENT_OPTIONS), https: new https.Agent(AGENT_OPTIONS) };

export async function exchange(url: URL, { body, onConnect, ...options }: Exchange): Promise<Answer> {
  const secure = url.protocol === "https:";
  const directAgent = secure ? directAgents.https : directAgents.http;
  const agent = LOOPBACK_HOST.test(url.hostname) ? directAgent : undefined;
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    const request = (secure ? https : http).request(url, { ...options, agent }, resolve).on("error", reject);
    request.once("socket", (socket) => {
      if (request.reusedSocket) onConnect();
      else socket.once(secure ? "secureConnect" : "connect", onConnect);
    });
    request.end(body);
  });
  return { status: response.statusCode ?? 0, body: await buffer(response) };
}
