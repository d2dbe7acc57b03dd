// One call of a gated function: propose, wait, and run it if the approval comes in time.

import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type Action, currentScope, isReady, run, type Scope, warn } from "./action.js";
import { Api, type Connection, hasCode, isTemporary, PATIENCE } from "./api.js";
import { encode, Unfit } from "./arguments.js";
import { type Arguments, type Proposal, VistoError } from "./types.js";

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

  async #propose(action: Action, given: unknown): Promise<Proposal> {
    const api = new Api(this.#connection, PATIENCE);
    const scope = currentScope.getStore() ?? {};
    const { context } = scope;
    const args = await encode(given, action.schema);
    if (!(await mayRepeat(api, action.name, scope, args))) {
      return api.propose(action.name, args, { scope: scope.name, context });
    }

    // A model that asks again should join the open proposal, and only a request without an idempotency key can.
    // Visto decides whether it is the same request. For want of a key, this one is not retried.
    const body = { action: action.name, arguments: args, scope: scope.name, context };
    const proposal = await this.#connection.send<Proposal>("/v1/proposals", { body });
    if (!context || isDeepStrictEqual(proposal.context, context)) return proposal;
    // The proposal may have ended, and then nobody needs its context.
    return api.setContext(proposal.id, context).catch(() => proposal);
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

/** Reports whether one of the last 50 proposals is open, needs a person, and may be the same request. */
async function mayRepeat(api: Api, action: string, scope: Scope, args: Arguments): Promise<boolean> {
  let count = 0;
  for await (const earlier of api.proposals({ action, scope: scope.name, newestFirst: true })) {
    const isOpen = ["pending", "approved", "running", "unknown"].includes(earlier.state);
    // Visto may have filled in defaults, and a revision may have replaced what was first asked for.
    const alike = earlier.revision > 1 || isDeepStrictEqual(earlier.arguments, { ...earlier.arguments, ...args });
    if (isOpen && earlier.quorum > 0 && earlier.scope === (scope.name ?? "") && alike) return true;
    count++;
    if (count === 50) break;
  }
  return false;
}

function timeUntil(deadline: number, atMost: number): number {
  return Math.max(0, Math.min(atMost, deadline - performance.now()));
}
