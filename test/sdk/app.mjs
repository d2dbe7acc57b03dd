// The application that test_packages.py steers, a line at a time. app.py is the same in Python.

import { createInterface } from "node:readline";
import { z } from "zod";
import { NoEffect, Visto, VistoError, verifyWebhook } from "../../sdk/typescript/dist/index.js";

const visto = new Visto();
const stop = new AbortController();
const hookFailures = [];
let release;
const released = new Promise((resolve) => {
  release = resolve;
});

const refund = visto.action(
  "refund",
  async ({ order, amount, note }, { id, scope }) => {
    console.log("ran", JSON.stringify({ order, amount, id, scope }));
    if (note === "no effect") throw new NoEffect("the order is closed");
    if (note === "error") throw new Error("the bank hung up");
    if (note === "time-out") throw new DOMException("the bank is slow", "TimeoutError");
    if (note === "object") throw { message: "the bank said no", headers: { key: "the bank's key" } };
    if (note === "block") await released;
    const outputs = { "not JSON": NaN, "not UTF-8": "\ud800", huge: "x".repeat(17 << 20) };
    return outputs[note] ?? `refunded ${amount}`;
  },
  {
    wait: Number(process.argv[2]),
    description: "Refund part of an order.",
    schema: z.object({ order: z.int(), amount: z.number(), note: z.string().default("") }),
  },
);

function onEnd(proposal, cursor) {
  if (hookFailures.length > 0) throw hookFailures.pop();
  console.log("ended", proposal.id, proposal.state, cursor);
}

const commands = {
  async call(scope, args) {
    const context = { messages: [{ role: "user", text: `I am ${scope}.` }] };
    const result = await visto.scope(scope, () => refund(JSON.parse(args)), { context });
    console.log("returned", JSON.stringify(String(result).slice(0, 1000)));
  },
  async work(cursor) {
    await visto.work({ onEnd, cursor: cursor ?? null, signal: stop.signal, concurrency: 2 });
    console.log("stopped");
  },
  stop: () => stop.abort(),
  release,
  "break-hook": () => hookFailures.push(new Error("the mail is down")),
  tools: () => console.log("tools", JSON.stringify(visto.tools())),
  webhook: (secret, request) => console.log("verified", verifyWebhook(...JSON.parse(request), secret).data.id),
  async api() {
    const options = { scope: "a", batch: "b", reason: "why", idempotencyKey: "k" };
    const first = await visto.propose("refund", { order: 1, amount: 1 }, options);
    await visto.revise(first.id, first.digest, { order: 1, amount: 2 });
    await visto.setContext(first.id, { links: [{ url: "https://desk.example/1" }] });
    await visto.cancel(first.id, { comment: "never mind" });
    const found = {
      actions: (await visto.actions()).map((action) => action.name),
      listed: (await collect(visto.proposals())).length,
      batch: (await collect(visto.proposals({ batch: "b", newestFirst: true }))).map((proposal) => proposal.state),
      amount: (await visto.get(first.id, { wait: 1 })).arguments.amount,
      history: (await visto.history(first.id)).length,
      feed: (await visto.events(0, { limit: 2 })).items.length,
    };
    console.log("receipt", JSON.stringify(await visto.receipt(first.id)));
    console.log("found", JSON.stringify(found));
    await visto.cancel("none");
  },
};

async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

createInterface({ input: process.stdin }).on("line", async (line) => {
  const [command, first, ...rest] = line.trim().split(" ");
  try {
    await commands[command](first, rest.join(" "));
  } catch (error) {
    if (!(error instanceof VistoError)) throw error;
    console.log("raised", error.message);
  }
});
