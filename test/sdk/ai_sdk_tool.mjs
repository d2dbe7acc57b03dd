// A gated function as a tool of Vercel's AI SDK, for test_frameworks.py.

import { createOpenAI } from "@ai-sdk/openai";
import { generateText, stepCountIs, tool } from "ai";
import { z } from "zod";
import { Visto } from "../../sdk/typescript/dist/index.js";

const visto = new Visto();
const schema = z.object({ order: z.int(), amount: z.number() });
const refund = visto.action("refund", ({ amount }, { scope }) => `refunded ${amount} to ${scope}`, {
  schema,
  wait: 60,
});

const { text } = await visto.scope("customer-17", () =>
  generateText({
    model: createOpenAI({ baseURL: process.argv[2], apiKey: "none" }).chat("stand-in"),
    tools: { refund: tool({ description: "Refund part of an order.", inputSchema: schema, execute: refund }) },
    stopWhen: stepCountIs(5),
    prompt: "Refund order 7.",
  }),
);
console.log(text);
