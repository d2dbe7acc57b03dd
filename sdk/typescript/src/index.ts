// Make a function wait for a person's approval in Visto, and run approvals that come late.

import { type Action, currentScope } from "./action.js";
import { Api, Connection, PATIENCE } from "./api.js";
import type { Schema } from "./arguments.js";
import { Calls } from "./call.js";
import type { Arguments, Context, Proposal } from "./types.js";
import { Worker, type WorkOptions } from "./worker.js";

export { verifyWebhook } from "./api.js";
export { type Context, NoEffect, type Notice, type Proposal, VistoError } from "./types.js";

interface ActionOptions<Args> {
  /** For how many seconds a call waits for a decision. The default is 20. */
  wait?: number;
  /** What the function does, for tools(). */
  description?: string;
  /** A Standard Schema, such as Zod's. It types and checks the arguments, and describes them for tools(). */
  schema?: Schema<Args>;
}

interface Tool {
  type: "function";
  function: { name: string; description: string; parameters: Record<string, unknown> };
}

/** An agent's connection to Visto. The defaults are VISTO_SERVER and VISTO_TOKEN. */
export class Visto extends Api {
  readonly #connection: Connection;
  readonly #calls: Calls;
  readonly #actions = new Map<string, Action>();

  constructor({ server, token }: { server?: string; token?: string } = {}) {
    const connection = new Connection(server, token);
    super(connection, PATIENCE);
    this.#connection = connection;
    this.#calls = new Calls(connection);
  }

  /**
   * Gates a function as an action. It gets the approved arguments and the proposal, whose id serves as an
   * idempotency key.
   *
   * A call proposes its arguments, waits, and runs those that were approved. It returns the function's result
   * if there is nothing more to say, and otherwise a message for the model.
   */
  action<Args = Arguments, Result = unknown>(
    name: string,
    perform: (args: Args, proposal: Proposal) => Result,
    { wait = 20, description = "", schema }: ActionOptions<Args> = {},
  ): (args: Args) => Promise<Awaited<Result> | string> {
    // With a function made for each request, a late approval could run with another customer's variables.
    if (this.#actions.has(name)) throw new TypeError(`there is already a function for ${name}; gate each one once`);
    if (Object.prototype.toString.call(perform).includes("Generator")) {
      throw new TypeError(`${name} is a generator, whose body would run after its report`);
    }
    if (!(wait >= 0)) throw new RangeError("wait must be a number of seconds");
    const action = { name, description, schema, perform };
    this.#actions.set(name, action);
    const gated = (args: Args) => this.#calls.make(action, args, wait) as Promise<Awaited<Result> | string>;
    return Object.defineProperty(gated, "name", { value: name });
  }

  /** Gives the calls that `body` makes, at once or later, a customer and what the approver should read. */
  scope<T>(scope: string, body: () => T, { context }: { context?: Context } = {}): T {
    if (!scope) throw new TypeError("a scope cannot be empty, or different customers would share it");
    return currentScope.run({ name: scope, context }, body);
  }

  /** Describes the gated functions, for a model or for `visto init --from-tools`. */
  tools(): Tool[] {
    return [...this.#actions.values()].map(({ name, description, schema }) => {
      const parameters = schema?.["~standard"].jsonSchema?.input({ target: "draft-2020-12" });
      if (!parameters) throw new TypeError(`${name} needs a schema that can give a JSON Schema, such as Zod's`);
      return { type: "function", function: { name, description, parameters } };
    });
  }

  /** Runs the gated functions as their proposals are approved. Once it is stopped, running functions finish. */
  async work(options: WorkOptions = {}): Promise<void> {
    const worker = new Worker(this.#connection, this.#calls, this.#actions, options);
    const { signal } = options;
    if (!signal) return runUntilTerminated(worker);
    if (signal.aborted) return;
    const stop = () => worker.stop();
    signal.addEventListener("abort", stop);
    try {
      await worker.run();
    } finally {
      signal.removeEventListener("abort", stop);
    }
  }
}

/** Delays the end of the process on SIGINT or SIGTERM until the running functions have finished. */
async function runUntilTerminated(worker: Worker): Promise<void> {
  const stop = (name: NodeJS.Signals) => {
    removeListeners();
    worker.stop();
    // Listening has switched off Node's default of ending the process, which a web server may rely on.
    // The timer does that later, unless the application handles the signal itself or ends of its own accord.
    if (process.listenerCount(name) > 0) return;
    const terminate = () => setTimeout(() => process.kill(process.pid, name), 1000).unref();
    running.then(terminate, terminate);
  };
  const removeListeners = () => process.off("SIGINT", stop).off("SIGTERM", stop);
  process.prependListener("SIGINT", stop).prependListener("SIGTERM", stop);
  const running = worker.run();
  try {
    await running;
  } finally {
    removeListeners();
  }
}
