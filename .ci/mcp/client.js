// Starts the MCP server that the arguments name, with the SDK's client. Each line
// of input is a tool call, and each line of output is its result.
import { argv, env, stdin } from "node:process";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = argv.slice(2);
const client = new Client({ name: "agentvector-test", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: /** @type {Record<string, string>} */ (env) }));
await client.listTools();
for await (const line of createInterface({ input: stdin })) {
  console.log(JSON.stringify(await client.callTool(JSON.parse(line))));
}
await client.close();
