// The worker, which runs approvals as they come and tells the application of endings.

import { setTimeout as sleep } from "node:timers/promises";
import { type Action, isReady, run, warn } from "./action.js";
import { Api, type Connection, hasCode, isTemporary } from "./api.js";
import { Unfit } from "./arguments.js";
import type { Calls } from "./call.js";
import { type Feed, type Notice, type Proposal, VistoError } from "./types.js";

/** The feed holds a request for this many seconds. */
const FEED_WAIT = 30;

/** What has failed is tried again after this many milliseconds. */
const RETRY_AFTER = 1000;

type EndHook = (proposal: Proposal, cursor: string) => unknown;

export interface WorkOptions {
  /** Is called for each proposal of this agent that ends or becomes unknown. */
  onEnd?: EndHook;
  /** The last cursor that onEnd got, to resume after it. "0" starts at the beginning, and none at the present. */
  cursor?: string | null;
  /** How many functions run at once. The default is 8. */
  concurrency?: number;
  /** Stops the work. Without one, SIGINT and SIGTERM do. */
  signal?: AbortSignal;
}

/**
 * A reader's place among the endings in the feed.
 *
 * A restored database uses the log's numbers again. So a cursor holds a notice's time as well as its number,
 * and if that notice is gone, the reader starts from 0 and skips what is no newer.
 */
class Endings {
  readonly #api: Api;
  #after: number | undefined;
  #lastSeq = 0;
  #lastTime = Date.now();
  #replaying = false;

  constructor(api: Api, cursor?: string) {
    this.#api = api;
    if (cursor === "0") {
      this.#after = 0;
      this.#lastTime = 0;
    } else if (cursor !== undefined) {
      const [seq, timestamp = ""] = cursor.split("@");
      this.#lastSeq = Number(seq);
      this.#lastTime = Date.parse(timestamp);
      this.#after = this.#lastSeq;
      if (!(this.#lastSeq > 0 && this.#lastTime > 0)) throw new TypeError("the cursor is not one that onEnd got");
    }
  }

  async start(): Promise<void> {
    this.#after ??= (await this.#api.events()).next;
  }

  /** Waits for notices, and delivers the endings among them. After an error, the next read repeats that one. */
  async read(deliver: EndHook, signal: AbortSignal): Promise<void> {
    let feed: Feed;
    try {
      if (await this.#wasRestored()) this.#startAgain();
      feed = await this.#api.events(this.#after, { wait: FEED_WAIT, signal });
    } catch (error) {
      if (!hasCode(error, "invalid_request") || this.#after === 0) throw error;
      this.#startAgain();
      return;
    }
    for (const notice of feed.items) {
      signal.throwIfAborted();
      if (!this.#replaying || Date.parse(notice.timestamp) > this.#lastTime) await this.#take(notice, deliver);
      this.#after = notice.data.seq;
    }
    this.#after = feed.next;
  }

  async #wasRestored(): Promise<boolean> {
    if (this.#lastSeq === 0) return false;
    const feed = await this.#api.events(this.#lastSeq - 1, { limit: 1 });
    const [found] = feed.items;
    return !found || Date.parse(found.timestamp) !== this.#lastTime;
  }

  #startAgain(): void {
    warn("the endings are read again from the start", "the database was restored");
    this.#after = 0;
    this.#lastSeq = 0;
    this.#replaying = true;
  }

  async #take({ type, timestamp, data }: Notice, deliver: EndHook): Promise<void> {
    if (type === "proposal.ended" || type === "proposal.unknown") {
      const proposal = await this.#api.get(data.id);
      // If an unknown outcome has been resolved since, a later notice tells of that.
      if (proposal.state === data.state) await deliver(proposal, `${data.seq}@${timestamp}`);
    }
    this.#lastSeq = data.seq;
    this.#lastTime = Date.parse(timestamp);
    this.#replaying = false;
  }
}

export class Worker {
  readonly #connection: Connection;
  readonly #api: Api;
  readonly #calls: Calls;
  readonly #actions: ReadonlyMap<string, Action>;
  readonly #onEnd: EndHook | undefined;
  readonly #endings: Endings;
  readonly #concurrency: number;
  readonly #stopper = new AbortController();
  /** The proposals that wait for a free place, by their ids. They have not been claimed. */
  readonly #queued = new Map<string, Action>();
  readonly #running = new Set<Promise<void>>();
  /** The actions that have an approval to try again. */
  readonly #postponed = new Set<Action>();
  #after: number | undefined;
  #failure: unknown;
  #lastWarning = "";

  constructor(connection: Connection, calls: Calls, actions: ReadonlyMap<string, Action>, options: WorkOptions) {
    this.#connection = connection;
    this.#api = new Api(connection, 0);
    this.#calls = calls;
    this.#actions = actions;
    this.#onEnd = options.onEnd;
    this.#endings = new Endings(this.#api, options.cursor ?? undefined);
    this.#concurrency = options.concurrency ?? 8;
    if (!(this.#concurrency >= 1)) throw new RangeError("concurrency must be at least 1");
  }

  stop(): void {
    this.#stopper.abort();
  }

  get #stopped(): boolean {
    return this.#stopper.signal.aborted;
  }

  async run(): Promise<void> {
    await this.#start();
    const onEnd = this.#onEnd;
    await Promise.all([
      this.#repeat(() => this.#readApprovals()),
      this.#repeat(() => this.#retryPostponed()),
      onEnd && this.#repeat(() => this.#endings.read(onEnd, this.#stopper.signal)),
    ]);
    await Promise.all(this.#running);
    if (this.#failure) throw this.#failure;
  }

  async #start(): Promise<void> {
    while (!this.#stopped) {
      try {
        await this.#checkActions();
        // The place in the feed is taken before anything runs, or the first endings could be missed.
        await this.#endings.start();
        return;
      } catch (error) {
        if (!isTemporary(error)) throw error;
        this.#handle(error);
      }
      await this.#waitToRetry();
    }
  }

  async #checkActions(): Promise<void> {
    const listed = await this.#api.actions();
    for (const name of this.#actions.keys()) {
      if (!listed.some((action) => action.name === name && action.claimable)) {
        const detail = `${name} must be in visto.yaml with \`run: {type: claim}\`, and be allowed for this agent`;
        throw new VistoError("unknown_action", detail);
      }
    }
  }

  async #repeat(step: () => Promise<void>): Promise<void> {
    while (!this.#stopped) {
      try {
        await step();
      } catch (error) {
        this.#handle(error);
        await this.#waitToRetry();
      }
    }
  }

  async #waitToRetry(): Promise<void> {
    // The sleep fails only when the worker is stopped, which every caller checks next.
    await sleep(RETRY_AFTER, undefined, { signal: this.#stopper.signal }).catch(() => {});
  }

  /** Only a token that is refused ends the work. An outage is logged once, and outlasted. */
  #handle(error: unknown): void {
    if (this.#stopped) return;
    if (!(error instanceof VistoError)) {
      warn("the worker will try again", error);
    } else if (error.code === "unauthenticated") {
      this.#failure = error;
      this.stop();
    } else if (error.message !== this.#lastWarning) {
      this.#lastWarning = error.message;
      warn("the worker will try again", error.message);
    }
  }

  async #readApprovals(): Promise<void> {
    // Starting afresh after a silence or an error makes a restored database no special case.
    let after = this.#after;
    this.#after = undefined;
    if (after === undefined) {
      // The listing has what was approved up to now, and the feed has the rest.
      after = (await this.#api.events()).next;
      this.#lastWarning = "";
      for (const action of this.#actions.values()) await this.#queueApproved(action);
    }
    const feed = await this.#api.events(after, { wait: FEED_WAIT, signal: this.#stopper.signal });
    for (const { type, data } of feed.items) {
      const action = this.#actions.get(data.action);
      if (type === "proposal.approved" && action) this.#queue(data.id, action);
    }
    if (feed.items.length > 0) this.#after = feed.next;
  }

  async #retryPostponed(): Promise<void> {
    await this.#waitToRetry();
    for (const action of [...this.#postponed]) {
      this.#postponed.delete(action);
      try {
        await this.#queueApproved(action);
      } catch (error) {
        this.#postponed.add(action);
        throw error;
      }
    }
  }

  async #queueApproved(action: Action): Promise<void> {
    for await (const proposal of this.#api.proposals({ state: "approved", action: action.name })) {
      if (proposal.paused) {
        // The end of a pause is not in the feed.
        this.#postponed.add(action);
        return;
      }
      this.#queue(proposal.id, action);
    }
  }

  #queue(id: string, action: Action): void {
    this.#queued.set(id, action);
    this.#startQueued();
  }

  #startQueued(): void {
    for (const [id, action] of this.#queued) {
      if (this.#stopped || this.#running.size >= this.#concurrency) return;
      this.#queued.delete(id);
      const job = this.#runApproved(id, action).finally(() => {
        this.#running.delete(job);
        this.#startQueued();
      });
      this.#running.add(job);
    }
  }

  async #runApproved(id: string, action: Action): Promise<void> {
    try {
      const proposal = await this.#api.get(id);
      if (proposal.paused || (isReady(proposal) && (await this.#calls.isAwaited(proposal)))) {
        this.#postponed.add(action);
      } else if (isReady(proposal) && !this.#stopped) {
        await run(this.#connection, action, proposal);
      }
    } catch (error) {
      if (error instanceof Unfit) {
        warn(`proposal ${id} does not fit ${action.name}, and is left unclaimed`, error.message);
        return;
      }
      // The next try lists what is approved, so a claim that was granted is never asked for again.
      const stillApproved = error instanceof VistoError && error.state === "approved";
      if (isTemporary(error) || stillApproved) this.#postponed.add(action);
      if (!hasCode(error, "wrong_state")) this.#handle(error);
    }
  }
}
