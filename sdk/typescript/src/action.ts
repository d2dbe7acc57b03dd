// A gated function, and the only place where one is run: claim once, run what the claim says, report.

import { AsyncLocalStorage } from "node:async_hooks";
import { type Connection, hasCode, pathOf, retry } from "./api.js";
import { decode, parse, type Schema, stringify } from "./arguments.js";
import { type Arguments, type Context, NoEffect, type Proposal, type State, VistoError } from "./types.js";

/** Visto stores 1 MiB of an output. A far longer one is cut here, or the report could be too large to send. */
const LONGEST_OUTPUT = 2 << 20;

export interface Scope {
  name?: string;
  context?: Context;
}

export const currentScope = new AsyncLocalStorage<Scope>();

export interface Action {
  name: string;
  description: string;
  schema?: Schema;
  perform: (args: never, proposal: Proposal) => unknown;
}

interface Claim {
  claim_token: string;
  arguments: Arguments;
  digest: string;
}

interface Outcome {
  state: State;
  output: unknown;
}

export function warn(text: string, error: unknown): void {
  console.error(`visto: ${text}:`, error);
}

export function isReady(proposal: Proposal): boolean {
  return proposal.state === "approved" && proposal.claimable === true && !proposal.paused;
}

/** Runs an approved proposal, and returns what the model should get. If this throws, the function was not called. */
export async function run(connection: Connection, action: Action, proposal: Proposal): Promise<unknown> {
  // What cannot be run is not claimed, so another version of the application may still run it.
  await decode(proposal.arguments, action.schema);

  // This request is never repeated. If its reply is lost, nothing runs, and the proposal becomes unknown.
  const claim = await connection.send<Claim>(pathOf(proposal.id, "/claim"), { body: {} });
  if (!claim.claim_token) throw new VistoError("unavailable", "the answer to a claim did not come from Visto");

  const claimed: Proposal = { ...proposal, arguments: claim.arguments, digest: claim.digest, state: "running" };
  const { state, output } = await invoke(action, claimed);
  const stored = storable(output);
  try {
    const reported = await report(connection, proposal.id, claim.claim_token, { state, output: stored });
    const commented = reported.decisions.some((decision) => decision.comment);
    const saysMore = state !== "succeeded" || reported.revision > 1 || commented;
    return saysMore ? reported.message : output;
  } catch (error) {
    // A person has resolved it meanwhile, the database was restored, or the token was revoked.
    warn(`Visto refused the report that proposal ${proposal.id} ended as ${state}`, error);
    return (
      `Started: ${action.name} was approved with the arguments ${stringify(claim.arguments)}, ` +
      `and its outcome is: ${state}. Visto refused to record that.\nOutput: ${stringify(stored)}\nDo not repeat it.`
    );
  }
}

async function invoke(action: Action, claimed: Proposal): Promise<Outcome> {
  let args: unknown;
  try {
    args = await decode(claimed.arguments, action.schema);
  } catch (error) {
    return { state: "failed", output: `the arguments do not fit the function: ${(error as Error).message}` };
  }
  const scope = { name: claimed.scope || undefined, context: claimed.context };
  try {
    const output = await currentScope.run(scope, () => action.perform(args as never, claimed));
    return { state: "succeeded", output };
  } catch (error) {
    if (error instanceof NoEffect) return { state: "failed", output: error.message };
    // The error is not thrown on, because a framework would answer it by telling the model to try again.
    warn(`${action.name} threw an error, so the outcome of proposal ${claimed.id} is unknown`, error);
    return { state: "unknown", output: describe(error) };
  }
}

/** Returns only an error's message, since its other fields may hold a request with the application's credentials. */
function describe(error: unknown): string {
  if (error instanceof Error || typeof error !== "object" || error === null) return String(error);
  return "message" in error && typeof error.message === "string" ? error.message : "The error has no message.";
}

/** Repeats a report until Visto answers it. A crash here leaves the proposal to become unknown. */
async function report(connection: Connection, id: string, token: string, outcome: Outcome): Promise<Proposal> {
  const send = (output: unknown) => {
    const body = { claim_token: token, state: outcome.state, output };
    return retry(() => connection.send<Proposal>(pathOf(id, "/result"), { body }), Infinity);
  };
  try {
    return await send(outcome.output);
  } catch (error) {
    if (!hasCode(error, "too_large", "invalid_request")) throw error;
    return await send("The output could not be stored.");
  }
}

/** Returns an output as plain JSON values. One that JSON cannot hold must not cost the report. */
function storable(output: unknown): unknown {
  if (output === undefined) return undefined;
  try {
    const text = stringify(output);
    return text.length > LONGEST_OUTPUT ? text.slice(0, LONGEST_OUTPUT) : parse(text);
  } catch {
    return "The output cannot be written as JSON.";
  }
}
