// The way from a function's arguments to JSON and back, on which no number may lose a digit.

import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Arguments } from "./types.js";

/** Digits stands for a JSON number that a JavaScript number cannot hold. */
class Digits {
  constructor(readonly digits: string) {}

  toString(): string {
    return this.digits;
  }
}

const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;

// Node 20 does not show a number's source to JSON.parse, nor take one in JSON.stringify. So in both directions such
// a number passes as a string with a random prefix, which nobody's text can have.

export function parse(json: string): unknown {
  const prefix = randomUUID();
  const marked = json.replace(stringOrNumber, (token) =>
    token.startsWith('"') || isExact(token) ? token : `"${prefix}${token}"`,
  );
  return JSON.parse(marked, (_, value) =>
    typeof value === "string" && value.startsWith(prefix) ? new Digits(value.slice(prefix.length)) : value,
  );
}

export function stringify(value: unknown): string {
  const prefix = randomUUID();
  const marked = JSON.stringify(value ?? null, (_, item) => {
    if (typeof item === "number" && !Number.isFinite(item)) {
      throw new Unfit(`${item} is not a number that JSON can hold`);
    }
    if (item instanceof Map || item instanceof Set) throw new Unfit("JSON would drop the contents of a Map or a Set");
    return typeof item === "bigint" || item instanceof Digits ? `${prefix}${item}` : item;
  });
  return marked.replace(new RegExp(`"${prefix}([^"]*)"`, "g"), "$1");
}

function isExact(digits: string): boolean {
  const number = Number(digits);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER && significant(digits) === significant(String(number));
}

/** Returns a number's digits without its sign, point, exponent and outer zeros. */
function significant(digits: string): string {
  return digits.replace(/[eE].*|[-.]/g, "").replace(/^0+|0+$/g, "");
}

/** The arguments cannot be given to the function as they are. */
export class Unfit extends Error {}

/** The part of a Standard Schema that is used here. Zod, Valibot and ArkType provide it. */
export interface Schema<Output = unknown> {
  readonly "~standard": {
    readonly validate: (value: unknown) => Validated<Output> | Promise<Validated<Output>>;
    readonly jsonSchema?: { readonly input: (options: { target: "draft-2020-12" }) => Record<string, unknown> };
  };
}

type Validated<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** Turns a call into a proposal's arguments. The schema's defaults are filled in, so that the approver sees them. */
export async function encode(given: unknown, schema?: Schema): Promise<Arguments> {
  const plain = parse(stringify(given ?? {}));
  const decoded = await decode(plain, schema);
  try {
    const coerced = parse(stringify(withDefaults(plain, decoded, asCoerced)));
    if (isDeepStrictEqual(await decode(coerced, schema), decoded)) return coerced as Arguments;
  } catch (error) {
    if (!(error instanceof Unfit)) throw error;
  }
  // A schema that has parsed a value may not take its own result back, so each value is kept as it was given.
  const encoded = parse(stringify(withDefaults(plain, decoded, (value) => value)));
  // Nobody should be asked to approve what the function could not then be given.
  await decode(encoded, schema);
  return encoded as Arguments;
}

/** Adds the members that the schema has added. `choose` picks between the two forms of each single value. */
function withDefaults(given: unknown, decoded: unknown, choose: typeof asCoerced): unknown {
  if (!isContainer(given) || !isContainer(decoded)) return choose(given, decoded);
  if (Array.isArray(given)) return given.map((item, index) => withDefaults(item, decoded[index], choose));
  const members = Object.entries(given).map(([key, item]) => [key, withDefaults(item, member(decoded, key), choose)]);
  return { ...decoded, ...Object.fromEntries(members) };
}

/** Prefers 40 to "40", which is the type that tools() declares and a rule compares, and a date's exact time. */
function asCoerced(given: unknown, decoded: unknown): unknown {
  const isParsed = typeof decoded === "bigint" || (isContainer(decoded) && !(decoded instanceof Date));
  return isParsed ? given : decoded;
}

/** Does not take an object's prototype for a member that is named __proto__. */
function member(container: Record<string, unknown>, key: string): unknown {
  return key === "__proto__" && !Object.hasOwn(container, key) ? undefined : container[key];
}

/** Turns approved arguments into what the function takes, or throws Unfit if that would change them. */
export async function decode(approved: unknown, schema?: Schema): Promise<unknown> {
  refuseRounding(approved, []);
  // The copy keeps a schema or a function that changes its input from changing what it is compared with.
  const copy = structuredClone(approved);
  if (!schema) return copy;

  let validated: Validated<unknown>;
  try {
    validated = await schema["~standard"].validate(copy);
  } catch (error) {
    throw new Unfit(`the schema threw ${error}`);
  }
  if (validated.issues) throw new Unfit(validated.issues.map(describe).join("; "));
  refuseChanges(approved, validated.value, []);
  return validated.value;
}

function describe({ path = [], message }: Issue): string {
  const keys = path.map((part) => String(typeof part === "object" ? part.key : part));
  return `${keys.join(".")}: ${message}`;
}

export function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function refuseRounding(value: unknown, path: string[]): void {
  if (value instanceof Digits) throw new Unfit(`${path.join(".")}: JavaScript would round ${value}`);
  if (!isContainer(value)) return;
  for (const [key, item] of Object.entries(value)) refuseRounding(item, [...path, key]);
}

/** A schema may add defaults and parse a value, such as a date. It may not change or drop what was approved. */
function refuseChanges(approved: unknown, decoded: unknown, path: string[]): void {
  const resized = Array.isArray(approved) && Array.isArray(decoded) && approved.length !== decoded.length;
  if (isContainer(approved) && isContainer(decoded) && !resized) {
    for (const [key, item] of Object.entries(approved)) refuseChanges(item, member(decoded, key), [...path, key]);
  } else if (!isKept(approved, decoded)) {
    throw new Unfit(`${path.join(".")}: the function's schema would round, change or drop a value`);
  }
}

function isKept(approved: unknown, decoded: unknown): boolean {
  if (approved === decoded) return true;
  if (approved === null) return decoded === undefined;
  if (isContainer(approved) || decoded === undefined) return false;
  if (typeof approved === "string" && typeof decoded === "number") {
    return isExact(approved) && Number(approved) === decoded;
  }
  return isContainer(decoded) || String(approved) === String(decoded);
}
