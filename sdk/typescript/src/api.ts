// An agent's side of the HTTP API. Claims and reports are left out on purpose: only action.ts makes them.

import { createHmac, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Webhook } from "standardwebhooks";
import { parse, stringify } from "./arguments.js";
import type { Arguments, Context, Event, Feed, ListedAction, Notice, Proposal, State } from "./types.js";
import { VistoError } from "./types.js";

/** A request that is safe to repeat is retried for this many seconds, which outlasts a restart. */
export const PATIENCE = 15;

/** A reply may take this many seconds longer than the request's own wait. A lookup of facts takes up to 10. */
const TIMEOUT = 15;

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof VistoError && codes.includes(error.code);
}

export function isTemporary(error: unknown): boolean {
  return hasCode(error, "unavailable", "too_many_requests");
}

/** Repeats a request that is safe to repeat, while it fails for a temporary reason and there is time. */
export async function retry<T>(request: () => Promise<T>, seconds: number): Promise<T> {
  const deadline = performance.now() + seconds * 1000;
  for (let delay = 100; ; delay = Math.min(delay * 2, 2000)) {
    try {
      return await request();
    } catch (error) {
      if (!isTemporary(error) || performance.now() + delay > deadline) throw error;
    }
    await sleep((delay * (1 + Math.random())) / 2);
  }
}

export function pathOf(id: string, route = ""): string {
  return `/v1/proposals/${encodeURIComponent(id)}${route}`;
}

interface Request {
  body?: object;
  query?: Record<string, string | number | boolean | undefined>;
  key?: string;
  wait?: number;
  signal?: AbortSignal;
}

interface Reply {
  status: number;
  text: string;
  json: unknown;
}

/** Sends each request exactly once, and follows no redirect. */
export class Connection {
  readonly #server: string;
  readonly #token: string;

  constructor(server?: string, token?: string) {
    const address = server || process.env.VISTO_SERVER || "http://localhost:8470";
    // An application behind the proxy knows Visto's address with /v1 at its end.
    this.#server = address.replace(/\/+$/, "").replace(/\/v1$/, "");
    this.#token = (token ?? process.env.VISTO_TOKEN ?? "").trim();
    // Errors name the address, so it must have no part that could hold a secret.
    if (!/^https?:\/\/[^@?#]+$/.test(this.#server)) {
      throw new TypeError("the address of Visto must start with http:// or https://, and have no password or query");
    }
  }

  /** Returns a hash from which only a holder of the token could guess the value, even once that is erased. */
  digest(value: unknown): string {
    return createHmac("sha256", this.#token).update(stringify(value)).digest("hex");
  }

  /** Gets a path, or posts a body to it, and returns the reply's JSON. */
  async send<T>(path: string, request?: Request): Promise<T> {
    const reply = await this.exchange(path, request);
    return reply.json as T;
  }

  /** Is like send, but also returns the status, and the reply as it was written. */
  async exchange(path: string, { body, query = {}, key, wait = 0, signal }: Request = {}): Promise<Reply> {
    // The error of fetch for a header that cannot be sent would quote the token.
    if (!/^[!-~]+$/.test(this.#token)) {
      throw new VistoError("unauthenticated", "set VISTO_TOKEN to the token that `visto agent add` printed");
    }
    const headers = new Headers({ Authorization: `Bearer ${this.#token}`, "Content-Type": "application/json" });
    if (key) headers.set("Idempotency-Key", key);
    const url = new URL(this.#server + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    if (wait > 0) url.searchParams.set("wait", `${wait.toFixed(3)}s`);
    const request = { method: body ? "POST" : "GET", body: body && stringify(body), headers };

    signal?.throwIfAborted();
    const attempt = new AbortController();
    const abort = () => attempt.abort();
    const timer = setTimeout(abort, (wait + TIMEOUT) * 1000);
    signal?.addEventListener("abort", abort);
    let response: Response;
    let text: string;
    try {
      response = await fetch(url, { ...request, redirect: "manual", signal: attempt.signal });
      text = await response.text();
    } catch (error) {
      signal?.throwIfAborted();
      const { name, cause } = error as { name: string; cause?: { code?: string } };
      throw new VistoError("unavailable", `no answer from Visto at ${this.#server} (${cause?.code ?? name})`);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
    return { status: response.status, text, json: read(response, text) };
  }
}

function read(response: Response, text: string): unknown {
  let reply: { code?: string; detail?: string; state?: State } | undefined;
  try {
    reply = parse(text) as typeof reply;
  } catch {
    reply = undefined;
  }
  if (reply && response.ok) return reply;
  if (reply?.code && reply.detail) throw new VistoError(reply.code, reply.detail, reply.state);
  // A reverse proxy answers like this while Visto restarts, with any status.
  const code = response.status === 413 ? "too_large" : "unavailable";
  throw new VistoError(code, `an answer with status ${response.status} did not come from Visto`);
}

interface ProposeOptions {
  scope?: string;
  reason?: string;
  context?: Context;
  batch?: string;
  idempotencyKey?: string;
}

interface Filter {
  state?: State;
  action?: string;
  scope?: string;
  batch?: string;
  search?: string;
  newestFirst?: boolean;
}

/** The typed calls. Those that are safe to repeat are retried for `patience` seconds. */
export class Api {
  readonly #connection: Connection;
  readonly #patience: number;

  constructor(connection: Connection, patience: number) {
    this.#connection = connection;
    this.#patience = patience;
  }

  #sendSafe<T>(path: string, request?: Request): Promise<T> {
    return retry(() => this.#connection.send<T>(path, request), this.#patience);
  }

  /** Returns what this agent may propose. */
  async actions(): Promise<ListedAction[]> {
    const page = await this.#sendSafe<{ items: ListedAction[] }>("/v1/actions");
    return page.items;
  }

  /** Proposes an action without waiting for it. Without a key of yours, each call makes up its own. */
  propose(action: string, args: Arguments, { idempotencyKey, ...rest }: ProposeOptions = {}): Promise<Proposal> {
    const body = { ...rest, action, arguments: args };
    return this.#sendSafe("/v1/proposals", { body, key: idempotencyKey || randomUUID() });
  }

  /** Reads a proposal, after up to `wait` seconds (at most 60) for it to end or be ready to run. */
  get(id: string, { wait, signal }: { wait?: number; signal?: AbortSignal } = {}): Promise<Proposal> {
    return this.#sendSafe(pathOf(id), { wait, signal });
  }

  /** Goes through this agent's proposals, fetching pages as they are needed. */
  async *proposals({ newestFirst, ...filter }: Filter = {}): AsyncGenerator<Proposal> {
    let cursor: string | undefined;
    do {
      const query = { ...filter, newest_first: newestFirst, cursor };
      const page = await this.#sendSafe<{ items: Proposal[]; next_cursor?: string }>("/v1/proposals", { query });
      yield* page.items;
      cursor = page.next_cursor;
    } while (cursor);
  }

  /** Replaces the arguments of the revision with this digest, which voids its approvals. */
  revise(id: string, digest: string, args: Arguments): Promise<Proposal> {
    return this.#connection.send(pathOf(id, "/revisions"), { body: { digest, arguments: args } });
  }

  /** Replaces what the approver of an open proposal reads. */
  setContext(id: string, context: Context): Promise<Proposal> {
    return this.#sendSafe(pathOf(id, "/context"), { body: { context } });
  }

  /** Withdraws a proposal that has not started. */
  cancel(id: string, { comment }: { comment?: string } = {}): Promise<Proposal> {
    return this.#connection.send(pathOf(id, "/cancel"), { body: { comment } });
  }

  /** Returns a proposal's records in the log, oldest first. */
  async history(id: string): Promise<Event[]> {
    const page = await this.#sendSafe<{ items: Event[] }>(pathOf(id, "/events"));
    return page.items;
  }

  /** Returns a signed receipt. Save the text as it is, for `visto verify`. */
  async receipt(id: string): Promise<string> {
    const reply = await retry(() => this.#connection.exchange(pathOf(id, "/receipt")), this.#patience);
    return reply.text;
  }

  /** Reads the event feed. `after` is the `next` of the page before; without it, the feed starts at the present. */
  events(after?: number, options: { wait?: number; limit?: number; signal?: AbortSignal } = {}): Promise<Feed> {
    const { wait, limit, signal } = options;
    return this.#sendSafe("/v1/events", { query: { after, limit }, wait, signal });
  }
}

/** Returns a webhook's notice, or throws VistoError if its signature is wrong or old. Pass the body as it came. */
export function verifyWebhook(
  body: string | Uint8Array,
  headers: Headers | Record<string, string | string[] | undefined>,
  secret: string,
): Notice {
  const webhook = new Webhook(secret);
  const fields = headers instanceof Headers ? Object.fromEntries(headers) : headers;
  try {
    return webhook.verify(body, fields as Record<string, string>) as Notice;
  } catch (error) {
    throw new VistoError("unauthenticated", `the webhook cannot be trusted: ${(error as Error).message}`);
  }
}
