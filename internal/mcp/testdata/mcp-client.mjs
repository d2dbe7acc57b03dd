// The official TypeScript client. Each line of input is a call, and each line on standard error its result.
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const { VISTO_SERVER, VISTO_TOKEN } = process.env;
const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: {} } });
client.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: { approved: true } }));
await client.connect(
  process.argv[2] === "stdio"
    ? new StdioClientTransport({ command: "visto", args: ["mcp"], env: process.env })
    : new StreamableHTTPClientTransport(new URL(`${VISTO_SERVER}/mcp`), { requestInit: { headers: { Authorization: `Bearer ${VISTO_TOKEN}` } } }),
);
console.error("tools:", (await client.listTools()).tools.map((tool) => tool.name).join(" "));
for await (const line of createInterface({ input: process.stdin })) {
  const onprogress = ({ message }) => console.error("progress:", message);
  const { timeout, ...call } = JSON.parse(line);
  const result = await client.callTool(call, undefined, { onprogress, timeout }).catch((error) => error.message);
  console.error("result:", JSON.stringify(result));
}
await client.close();
