// How the TypeScript package treats arguments. test_packages.py runs this.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import test from "node:test";
import { z } from "zod";
import { decode, encode, parse, stringify, Unfit } from "../../sdk/typescript/dist/arguments.js";
import { Visto } from "../../sdk/typescript/dist/index.js";

test("a number that JavaScript holds is a number", async () => {
  const text = '{"a": [19.90, 4e1, 0.0, 1e-7, -9007199254740991], "b": "9007199254740993 \\" 1e400"}';
  assert.deepEqual(await decode(parse(text)), JSON.parse(text));
});

test("any other number keeps its digits, and is refused", async () => {
  for (const digits of ["9007199254740993", "9007199254740992", "0.1000000000000000000001", "1e400", "1e-400"]) {
    const text = `{"a":[${digits}]}`;
    assert.equal(stringify(parse(text)), text);
    await assert.rejects(decode(parse(text)), Unfit);
  }
  for (const a of [NaN, 2 ** 53, 2n ** 60n]) await assert.rejects(encode({ a }), Unfit);
});

test("what JSON would empty is refused", async () => {
  for (const a of [new Set([7]), new Map([["order", 7]])]) await assert.rejects(encode({ a }), Unfit);
});

test("a schema may parse a value and add defaults, which the approver sees", async () => {
  const schema = z.object({ day: z.coerce.date(), count: z.int().default(2) });
  const proposed = await encode({ day: new Date(0) }, schema);
  assert.deepEqual(proposed, { day: "1970-01-01T00:00:00.000Z", count: 2 });
  assert.deepEqual(await decode(proposed, schema), { day: new Date(0), count: 2 });
});

test("a value is proposed as it was given, so that the schema can parse it again", async () => {
  for (const [field, a, parsed] of [
    [z.string().transform(BigInt), "9007199254740993", 9007199254740993n],
    [z.iso.date().transform((day) => new Date(day)), "1970-01-01", new Date(0)],
    [z.stringbool(), "true", true],
  ]) {
    const schema = z.object({ lines: z.array(z.object({ a: field, count: z.int().default(2) })) });
    const proposed = await encode({ lines: [{ a }] }, schema);
    assert.deepEqual(proposed, { lines: [{ a, count: 2 }] });
    assert.deepEqual(await decode(proposed, schema), { lines: [{ a: parsed, count: 2 }] });
  }
});

test("a value that the schema coerces is proposed as the function will get it", async () => {
  for (const [field, a, proposed] of [
    [z.coerce.number(), "40", 40],
    [z.coerce.string(), 7, "7"],
    [z.coerce.date(), 1700000000, "1970-01-20T16:13:20.000Z"],
    [z.string().transform(Number), "40", "40"],
    [z.preprocess((text) => (text === null ? undefined : (text ?? "unseen")), z.string().optional()), null, null],
  ]) {
    assert.deepEqual(await encode({ a: [a], b: a }, z.object({ a: z.array(field), b: field })), {
      a: [proposed],
      b: proposed,
    });
  }
  assert.deepEqual(await encode({ unknown: null }, z.object({})), {});
});

test("a member named __proto__ is neither dropped nor made a prototype", async () => {
  for (const text of ['{"__proto__":"a"}', '{"__proto__":{}}', '{"__proto__":{"urgent":true}}']) {
    const copies = { "~standard": { validate: (value) => ({ value: Object.assign({}, value) }) } };
    for (const schema of [z.object({}), copies]) await assert.rejects(decode(parse(text), schema), Unfit);
    assert.equal(stringify(await encode(parse(text))), text);
  }
});

test("a default that the schema would not take back is not proposed", async () => {
  await assert.rejects(encode({}, z.object({ urgent: z.stringbool().default(false) })), Unfit);
});

test("a schema may not change or drop what was approved", async () => {
  for (const [field, a] of [
    [z.number().transform((cents) => cents * 100), 5],
    [z.string().trim(), " a"],
    [z.coerce.number(), "0.1000000000000000000001"],
    [z.number().catch(0), "many"],
    [z.object({}), { currency: "EUR" }],
    [z.array(z.int()).transform((orders) => [...orders, 9]), [1]],
    [z.string(), 7],
  ]) {
    await assert.rejects(decode({ a }, z.object({ a: field })), Unfit);
  }
});

test("what cannot be gated is refused at once", () => {
  const visto = new Visto();
  assert.equal(visto.action("refund", () => {}).name, "refund");
  assert.throws(() => visto.action("refund", () => {}), /already/);
  assert.throws(() => visto.action("stream", async function* () {}), /generator/);
  assert.throws(() => visto.action("slow", () => {}, { wait: NaN }), /seconds/);
  assert.throws(() => visto.scope("", () => {}), /empty/);
  assert.throws(() => visto.tools(), /needs a schema/);
});

test("an error names the address and no secret", async (t) => {
  const hangsUp = createServer((socket) => socket.once("data", () => socket.end())).listen(0, "127.0.0.1");
  t.after(() => hangsUp.close());
  await once(hangsUp, "listening");
  const address = `http://127.0.0.1:${hangsUp.address().port}`;
  const detail = `no answer from Visto at ${address} (UND_ERR_SOCKET)`;
  await assert.rejects(new Visto({ server: address, token: "a-token" }).cancel("an-id"), { detail });
  for (const server of ["http://bot:hidden@localhost", "http://localhost?token=hidden"]) {
    assert.throws(() => new Visto({ server }), /and have no password or query$/);
  }
});
