// One call of a gated function: propose, wait, and run it if the approval comes in time.

import { setTimeout as sleep } from "node:timers/promises";
import { type Action, currentScope, isReady, run, type Scope, warn } from "./action.js";
import { Api, type Connection, hasCode, isTemporary, PATIENCE } from "./api.js";
import { encode, isContainer, Unfit } from "./arguments.js";
import { type Arguments, type Proposal, VistoError } from "./types.js";

/** A call compares itself with this many of the latest proposals, which is one page. */
const RECENT = 50;

/** A model can mend what is refused with one of these codes, so it is told. Any other refusal is thrown. */
const MENDABLE = ["invalid_arguments", "denied_by_rule", "too_large", "secret_in_proposal"];

/** Makes calls, and knows those that are under way. A worker in this process leaves their proposals to them. */
export class Calls {
  readonly #connection: Connection;
  readonly #underWay = new Set<{ action: string; proposed: Promise<Proposal> }>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async make(action: Action, given: unknown, wait: number): Promise<unknown> {
    const call = { action: action.name, proposed: this.#propose(action, given) };
    this.#underWay.add(call);
    try {
      return await this.#follow(action, await call.proposed, wait);
    } catch (error) {
      if (error instanceof Unfit) return `Error (invalid_arguments): not run, because ${error.message}`;
      if (error instanceof VistoError && MENDABLE.includes(error.code)) {
        return `Error (${error.code}): not run, because ${error.detail}`;
      }
      throw error;
    } finally {
      this.#underWay.delete(call);
    }
  }

  /** Reports whether a call waits for this proposal. */
  async isAwaited(proposal: Proposal): Promise<boolean> {
    // What needs no person can be in the feed before its call has read the reply that names it.
    const calls = [...this.#underWay].filter((call) => call.action === proposal.action);
    const replies = await Promise.allSettled(calls.map((call) => call.proposed));
    return replies.some((reply) => reply.status === "fulfilled" && reply.value.id === proposal.id);
  }

  /** Only a request with an idempotency key can be retried, and only one without can join an open proposal. */
  async #propose(action: Action, given: unknown): Promise<Proposal> {
    const api = new Api(this.#connection, PATIENCE);
    const scope = currentScope.getStore() ?? {};
    const { context } = scope;
    const args = await encode(given, action.schema);
    const body = { action: action.name, arguments: args, scope: scope.name, context };
    const recent = await listRecent(api, action.name, scope);
    const alike = recent.filter((earlier) => isAlike(earlier, scope, args));

    if (!alike.some(canBeJoined)) {
      // Identical calls that come at once share this key, so only one of them makes a proposal with it.
      const key = this.#connection.digest([action.name, scope.name, args, newestId(recent, alike)]);
      try {
        const reply = await this.#connection.exchange("/v1/proposals", { body, key });
        if (reply.status === 201) return reply.json as Proposal;
      } catch (error) {
        if (!isTemporary(error)) throw error;
        const retried = await api.propose(action.name, args, { scope: scope.name, context, idempotencyKey: key });
        // Retention hides an old call's proposal from the listing, so that call may have had the same key.
        if (!retried.erased) return retried;
      }
    }

    // This request was made before, perhaps a moment ago by another process. Visto decides whether it joins.
    return this.#connection.send<Proposal>("/v1/proposals", { body });
  }

  /** Waits for a proposal. No error of Visto's is thrown from here, since the model must learn that it exists. */
  async #follow(action: Action, first: Proposal, wait: number): Promise<unknown> {
    const deadline = performance.now() + wait * 1000;
    let proposal = first;
    for (;;) {
      if (isReady(proposal)) {
        try {
          return await run(this.#connection, action, proposal);
        } catch (error) {
          if (error instanceof Unfit) {
            warn(`proposal ${proposal.id} does not fit ${action.name}`, error.message);
            return `${proposal.message}\nThe application cannot run it with these arguments: ${error.message}`;
          }
          if (!hasCode(error, "wrong_state")) await sleep(timeUntil(deadline, 1000));
        }
      } else if (!["pending", "approved", "running"].includes(proposal.state) || performance.now() >= deadline) {
        return proposal.message;
      }

      // Another claim follows only if Visto says that the proposal is still approved, so that none was granted.
      const lastTry = isReady(proposal) && performance.now() >= deadline;
      const latest = await this.#read(proposal.id, deadline);
      if (!latest) {
        return (
          `No answer yet: ${action.name} was proposed, but Visto cannot be asked what became of it.\n` +
          "Do not say that it is done, and do not propose it again."
        );
      }
      if (lastTry) return latest.message;
      proposal = latest;
    }
  }

  async #read(id: string, deadline: number): Promise<Proposal | undefined> {
    const api = new Api(this.#connection, 0);
    for (;;) {
      try {
        return await api.get(id, { wait: timeUntil(deadline, 30_000) / 1000 });
      } catch (error) {
        if (!isTemporary(error) || performance.now() >= deadline) {
          warn(`proposal ${id} could not be read`, String(error));
          return undefined;
        }
      }
      await sleep(timeUntil(deadline, 500));
    }
  }
}

async function listRecent(api: Api, action: string, scope: Scope): Promise<Proposal[]> {
  const recent: Proposal[] = [];
  for await (const earlier of api.proposals({ action, scope: scope.name, newestFirst: true })) {
    recent.push(earlier);
    if (recent.length === RECENT) break;
  }
  return recent;
}

function isAlike(earlier: Proposal, scope: Scope, args: Arguments): boolean {
  if (earlier.scope !== (scope.name ?? "")) return false;
  // Visto may have filled in defaults, and a revision may have replaced what was first asked for.
  return earlier.revision > 1 || isWithin(args, earlier.arguments);
}

/** Reports whether two values are equal, but for the keys that only the whole has, at any depth. */
function isWithin(part: unknown, whole: unknown): boolean {
  if (!isContainer(part) || !isContainer(whole)) return part === whole;
  if (Array.isArray(part) && part.length !== whole.length) return false;
  return Object.entries(part).every(([key, item]) => isWithin(item, whole[key]));
}

function canBeJoined(earlier: Proposal): boolean {
  return ["pending", "approved", "running", "unknown"].includes(earlier.state) && earlier.quorum > 0;
}

/** Returns what sets a call's key apart from the keys of identical calls that have already made a proposal. */
function newestId(recent: Proposal[], alike: Proposal[]): string | undefined {
  if (alike[0]) return alike[0].id;
  // Such a proposal may lie beyond a full page.
  return recent.length === RECENT ? recent[0]?.id : undefined;
}

function timeUntil(deadline: number, atMost: number): number {
  return Math.max(0, Math.min(atMost, deadline - performance.now()));
}
