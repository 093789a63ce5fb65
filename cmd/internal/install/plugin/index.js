// AgentVector's plugin for OpenClaw, which av install wrote. It hands each event to av hook, and returns the answer.
// OpenClaw blocks a call whose handler throws, so every failure here is thrown.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { fileURLToPath } from "node:url";

/**
 * @typedef {{ command: string[], workspace: string, timeoutMs: number }} Config
 * @typedef {{ agentId?: string, workspaceDir?: string }} Context
 * @typedef {{ id?: string, workspace?: string }} Agent
 * @typedef {object} Api
 * @property {{ agents?: { defaults?: Agent, list?: Agent[] } }} [config]
 * @property {(hook: string, handler: (event: unknown, ctx?: Context) => Promise<object | undefined>, options: { timeoutMs: number }) => void} on
 */

// Longer than hook.json gives av.
const hostTimeoutMs = 35_000;

/**
 * Returns where the agent's relative paths start, which is not where the gateway runs.
 * @param {Api} api
 * @param {Context | undefined} ctx
 * @param {Config} config
 */
function workspaceOf(api, ctx, config) {
  const agents = api.config?.agents;
  const named = ctx?.workspaceDir ?? agents?.list?.find((agent) => agent.id === ctx?.agentId)?.workspace ?? agents?.defaults?.workspace;
  if (named) return named.replace(/^~(?=\/|$)/, homedir);
  const usual = fileURLToPath(new URL("../workspace", import.meta.url));
  return existsSync(usual) ? usual : config.workspace;
}

/**
 * Runs av without blocking, since OpenClaw's timeout cannot interrupt synchronous code.
 * @param {Config} config
 * @param {string} input
 * @returns {Promise<string>}
 */
function run({ command: [program, ...args], timeoutMs }, input) {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { cwd: "/", timeout: timeoutMs, killSignal: "SIGKILL" }, (error, stdout, stderr) => {
      if (error?.killed) reject(new Error(`av did not answer within ${timeoutMs} ms`));
      else if (error) reject(new Error(stderr.trim() || `${program} failed with ${error.signal ?? error.code}`));
      else resolve(stdout);
    });
    // If av leaves without reading, its exit status tells why. Unheard, this error would end the gateway.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/**
 * @param {Api} api
 * @param {string} hook
 * @param {unknown} event
 * @param {Context | undefined} ctx
 * @returns {Promise<object | undefined>}
 */
async function ask(api, hook, event, ctx) {
  try {
    // A plugin that fails to load guards nothing, so this is read here, where a failure blocks.
    /** @type {Config} */
    const config = JSON.parse(await readFile(new URL("hook.json", import.meta.url), "utf8"));
    const output = await run(config, JSON.stringify({ hook, event, ctx, cwd: workspaceOf(api, ctx, config) }));
    if (output.trim() === "") return undefined;
    const answer = JSON.parse(output);
    if (typeof answer !== "object" || answer === null || Array.isArray(answer)) throw new Error("av's answer is not an object");
    return answer;
  } catch (cause) {
    const why = cause instanceof Error ? cause.message : cause;
    throw new Error(`AgentVector gave no decision (${why}). Ask the user to run: av doctor`, { cause });
  }
}

export default {
  id: "agentvector",
  name: "AgentVector",
  /** @param {Api} api */
  register(api) {
    for (const hook of ["before_tool_call", "after_tool_call", "llm_output"]) {
      api.on(hook, (event, ctx) => ask(api, hook, event, ctx), { timeoutMs: hostTimeoutMs });
    }
  },
};
