import { randomUUID } from "node:crypto";
import { unescape } from "node:querystring";
import { setTimeout as delay } from "node:timers/promises";
import { encode, encodeQuery } from "./encode.js";
import { RefusalError, UnreachableError } from "./errors.js";
import { type Answer, exchange } from "./exchange.js";
import { msUntil, withLimit } from "./signals.js";

export const MAX_WAIT_MS = 600_000;
const ANSWER_MS = 5000; // for a call that does not wait
const GRACE_MS = 2000; // for the answer, once a wait has ended
const RESTART_MS = 2000; // for a server that answered before, and now refuses a call's first connection
const FIRST_PAUSE_MS = 25;
const MAX_PAUSE_MS = 250;

export interface Call {
  /** The query of a GET, or else the body. Their `waitMs` is the call's budget. */
  fields?: object;
  /** How much longer than `waitMs` the server may delay its answer. */
  extraMs?: number;
  /** When to give up on an answer, if sooner than the budget and its grace. */
  limitMs?: number;
  /** Never repeat the call, because a repeat could do the work twice. */
  once?: boolean;
  signal?: AbortSignal;
}

/** Makes calls to one catcher, and retries those whose connection breaks. */
export class Connection {
  /** Without credentials or a trailing slash. */
  readonly url: string;
  readonly #headers: Record<string, string> = { "Content-Type": "application/json" };
  readonly #signal?: AbortSignal;
  #hasAnswered = false;

  constructor(address: string, signal?: AbortSignal) {
    const url = parseUrl(address);
    this.url = url.origin + url.pathname.replace(/\/+$/, "");
    this.#signal = signal;
    if (url.username || url.password) {
      const credentials = unescape(`${url.username}:${url.password}`);
      this.#headers.Authorization = `Basic ${Buffer.from(credentials).toString("base64")}`;
    }
  }

  /** Calls a route that answers with JSON. */
  async call<T>(method: string, path: string, call: Call = {}): Promise<T> {
    const answer = await this.#send(method, path, call);
    if (answer.status === 204) return undefined as T;
    const value = parseJson(answer.body);
    const isResult = answer.status < 300 || answer.status === 424; // 424 has the receipt of a failed claim
    if (!value || !isResult) throw this.#notCatcher(answer);
    this.#hasAnswered = true;
    return value as T;
  }

  /** Gets a route that answers with bytes. */
  async download(path: string, call: Call): Promise<Buffer> {
    const answer = await this.#send("GET", path, call);
    if (answer.status !== 200) throw this.#notCatcher(answer);
    return answer.body;
  }

  /** Returns any answer but a refusal. */
  async #send(method: string, path: string, call: Call): Promise<Answer> {
    const { extraMs = 0, once = false, signal } = call;
    const fields = encode(call.fields ?? {});
    const waitMs = clampWait(fields.waitMs) + clampWait(extraMs);
    const limitMs = Math.min(call.limitMs ?? Infinity, waitMs > 0 ? waitMs + GRACE_MS : ANSWER_MS);
    const outcome = await withLimit(limitMs, [signal, this.#signal], (limit) =>
      this.#sendWithRetries(method, path, fields, once, limit),
    );
    if (typeof outcome === "string") {
      signal?.throwIfAborted();
      this.#signal?.throwIfAborted();
      throw new UnreachableError(this.url, outcome || `no answer came within ${limitMs} ms`);
    }
    const problem = outcome.status >= 400 ? parseProblem(outcome) : undefined;
    if (!problem) return outcome;
    this.#hasAnswered = true;
    throw new RefusalError(outcome.status, problem.error, problem.detail);
  }

  /** Tries until an answer comes. Without one it returns the last failure, or an empty string. */
  async #sendWithRetries(
    method: string,
    path: string,
    fields: Record<string, unknown>,
    once: boolean,
    signal: AbortSignal,
  ): Promise<Answer | string> {
    const began = performance.now();
    const waitEnd = began + clampWait(fields.waitMs);
    const headers = { ...this.#headers, "Idempotency-Key": randomUUID() };
    let retryUntil = this.#hasAnswered ? began + RESTART_MS : began;
    const onConnect = () => {
      retryUntil = Infinity;
    };
    let lastFailure = "";

    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS)) {
      const url = new URL(this.url + path + (method === "GET" ? encodeQuery(fields) : ""));
      const body = method === "POST" ? JSON.stringify(fields) : undefined;
      try {
        const answer = await exchange(url, { method, headers, body, signal, onConnect });
        if (once || answer.status < 502 || answer.status > 504) return answer;
        lastFailure = `the answer was ${answer.status} ${parseProblem(answer)?.detail ?? "from a proxy"}`;
      } catch (error) {
        const { code = "", message } = error as NodeJS.ErrnoException;
        if (signal.aborted) break;
        if (code.startsWith("HPE_")) return "what answered does not speak HTTP, like an SMTP port";
        lastFailure = message.trim() || code;
        if (once || performance.now() >= retryUntil) break;
      }
      await delay(pauseMs, undefined, { signal }).catch(() => undefined);
      if (fields.waitMs !== undefined) fields = { ...fields, waitMs: msUntil(waitEnd) };
    }
    return lastFailure.replace(/\.$/, "");
  }

  #notCatcher({ status }: Answer): UnreachableError {
    return new UnreachableError(this.url, `something else answered, with status ${status}`);
  }
}

function parseUrl(address: string): URL {
  const text = address.includes("://") ? address.trim() : `http://${address.trim()}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // An @ after the host is the end of a password with an unescaped / ? or #, so the message does not quote the URL.
  if (!url || !/^https?:$/.test(url.protocol) || (url.pathname + url.search + url.hash).includes("@")) {
    throw new TypeError(
      "url or CATCHER_URL is not a URL like http://127.0.0.1:8025. Percent-encode any / ? or # in a password.",
    );
  }
  return url;
}

/** The server refuses a wait that is out of range, so such a value needs no time. */
function clampWait(ms: unknown): number {
  return typeof ms === "number" && ms > 0 && ms <= MAX_WAIT_MS ? ms : 0;
}

function parseJson(body: Buffer): Record<string, unknown> | undefined {
  try {
    return JSON.parse(body.toString()) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

function parseProblem(answer: Answer): { error: string; detail: string } | undefined {
  const { error, detail } = parseJson(answer.body) ?? {};
  return typeof error === "string" && typeof detail === "string" ? { error, detail } : undefined;
}
