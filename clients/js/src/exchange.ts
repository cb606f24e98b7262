// One HTTP request. It does not use fetch, which times out after 300 s, because a wait may last 10 minutes.
import * as http from "node:http";
import * as https from "node:https";
import { text } from "node:stream/consumers";

export interface Answer {
  status: number;
  body: string;
}

export interface Exchange {
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
  /** Called once the connection is established. */
  onConnect: () => void;
}

export async function exchange(url: URL, { body, onConnect, ...options }: Exchange): Promise<Answer> {
  const secure = url.protocol === "https:";
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    const request = (secure ? https : http).request(url, options, resolve).on("error", reject);
    request.once("socket", (socket) => {
      if (request.reusedSocket) onConnect();
      else socket.once(secure ? "secureConnect" : "connect", onConnect);
    });
    request.end(body);
  });
  return { status: response.statusCode ?? 0, body: await text(response) };
}
