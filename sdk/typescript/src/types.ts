// The errors, and what the HTTP API takes and returns. The service's /openapi.json describes every field.

export type State =
  "pending" | "approved" | "running" | "unknown" | "succeeded" | "failed" | "rejected" | "expired" | "canceled";

/** A function throws this when it certainly changed nothing. Any other error leaves the outcome unknown. */
export class NoEffect extends Error {
  override name = "NoEffect";
}

/** Visto refused a request, or could not be reached, in which case the code is "unavailable". */
export class VistoError extends Error {
  override name = "VistoError";

  constructor(
    readonly code: string,
    readonly detail: string,
    readonly state?: State,
  ) {
    super(`${code}: ${detail}`);
  }
}

export type Arguments = Record<string, unknown>;

/** What an approver reads to judge a proposal. */
export interface Context {
  messages?: { role: "user" | "assistant" | "tool"; text: string }[];
  links?: { title?: string; url: string }[];
}

/**
 * A proposal as it stood when it was read.
 * In place of a number that JavaScript would round, there is an object whose String() has the digits.
 */
export interface Proposal {
  id: string;
  action: string;
  arguments: Arguments;
  previous_arguments?: Arguments;
  facts?: unknown;
  revision: number;
  digest: string;
  state: State;
  paused?: boolean;
  claimable?: boolean;
  restored?: boolean;
  erased?: boolean;
  proposer: string;
  scope: string;
  reason: string;
  batch?: string;
  context?: Context;
  created_at: string;
  expires_at: string;
  quorum: number;
  decisions: { by: string; decision: "approve" | "reject"; comment: string; at: string }[];
  result?: { output?: unknown; truncated?: boolean; error?: string };
  ending?: { cause: string; by?: string; comment?: string };
  message: string;
  url?: string;
}

/** A webhook's body, or an item of the event feed. It permits nothing. */
export interface Notice {
  type: string;
  timestamp: string;
  data: Pick<Proposal, "id" | "action" | "state" | "revision" | "digest" | "proposer" | "scope" | "url"> & {
    seq: number;
  };
}

export interface Feed {
  items: Notice[];
  next: number;
}

export interface Event {
  seq: number;
  at: string;
  event: string;
  actor?: string;
  details: Record<string, unknown>;
}

export interface ListedAction {
  name: string;
  description: string;
  schema: Record<string, unknown>;
  claimable: boolean;
}
