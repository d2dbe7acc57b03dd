// The shop's assistant on Vercel's AI SDK. Each line of input is one turn of a conversation, from clients.py.
import { createInterface } from "node:readline";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, isStepCount, streamText, tool } from "ai";
import { z } from "zod";

/**
 * @typedef {object} Job
 * @property {string} baseURL
 * @property {string} apiKey
 * @property {"responses" | "chat"} api
 * @property {string} model
 * @property {boolean} streamed
 * @property {string} shop
 * @property {import("ai").ModelMessage[]} messages
 */

/** @param {string} shop */
function refundTool(shop) {
  return tool({
    description: "Refund an order.",
    inputSchema: z.object({ order: z.number().int(), amount: z.number().int() }),
    async execute(input) {
      const response = await fetch(shop, { method: "POST", body: JSON.stringify(input) });
      const text = await response.text();
      if (!response.ok) throw new Error(text);
      return text;
    },
  });
}

/** @param {Job} job */
async function answer(job) {
  const openai = createOpenAI({ baseURL: job.baseURL, apiKey: job.apiKey });
  const request = {
    model: job.api === "chat" ? openai.chat(job.model) : openai(job.model),
    instructions: "You work for a shop.",
    messages: job.messages,
    tools: { refund: refundTool(job.shop) },
    stopWhen: isStepCount(5),
  };
  if (!job.streamed) {
    const result = await generateText(request);
    return { text: result.text, messages: result.responseMessages };
  }
  const result = streamText(request);
  for await (const part of result.stream) {
    if (part.type === "error") throw part.error;
  }
  return { text: await result.text, messages: await result.responseMessages };
}

for await (const line of createInterface({ input: process.stdin })) {
  const outcome = await answer(JSON.parse(line)).catch((error) => ({ error: error.stack ?? JSON.stringify(error) }));
  console.log("outcome", JSON.stringify(outcome));
}
