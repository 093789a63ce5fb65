// TestPlugin runs this on an installed plugin's directory, with a fake api, and shell scripts in av's place.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const dir = process.argv[2];
const read = (/** @type {string} */ name) => JSON.parse(readFileSync(`${dir}/${name}`, "utf8"));
const installed = read("hook.json");
const { default: plugin } = await import(pathToFileURL(`${dir}/${read("package.json").openclaw.extensions[0]}`).href);
const event = { toolName: "exec", params: { command: "ls" } };

/** @param {object} [config] */
function register(config) {
  /** @type {Record<string, { handler: Function, timeoutMs: number }>} */
  const hooks = {};
  const on = (/** @type {string} */ name, /** @type {Function} */ handler, /** @type {{ timeoutMs: number }} */ options) => {
    hooks[name] = { handler, ...options };
  };
  assert.equal(plugin.register({ config, on }), undefined);
  return hooks;
}

/** @param {string} script */
function fake(script, changes = {}) {
  writeFileSync(`${dir}/hook.json`, JSON.stringify({ ...installed, command: ["/bin/sh", "-c", script], ...changes }));
  return register().before_tool_call.handler;
}

test("it loads at start-up, and gives av less time than OpenClaw gives it", () => {
  const manifest = read("openclaw.plugin.json");
  assert.deepEqual([manifest.id, manifest.activation], [plugin.id, { onStartup: true }]);
  assert.deepEqual(Object.keys(register()), ["before_tool_call", "after_tool_call", "llm_output"]);
  assert.ok(installed.timeoutMs < register().before_tool_call.timeoutMs);
});

test("av gets each event as it is, and its answer is returned", async () => {
  fake("cat");
  const ctx = { agentId: "main" };
  for (const [hook, { handler }] of Object.entries(register())) {
    assert.deepEqual(await handler(event, ctx), { hook, event, ctx, cwd: installed.workspace });
  }
  assert.equal(await fake("true")(event, ctx), undefined);
});

test("relative paths start in the agent's own workspace", async () => {
  fake("cat");
  const { handler } = register({ agents: { defaults: { workspace: "~/all" }, list: [{ id: "ops", workspace: "/ops" }] } }).before_tool_call;
  assert.equal((await handler(event, { agentId: "main" })).cwd, `${homedir()}/all`);
  assert.equal((await handler(event, { agentId: "ops" })).cwd, "/ops");
  assert.equal((await handler(event, { agentId: "ops", workspaceDir: "/told" })).cwd, "/told");
});

test("every failure throws, and says why", async () => {
  await assert.rejects(fake("echo disk full >&2; exit 2")(event), /disk full.*av doctor/);
  await assert.rejects(fake("exit 1")({ params: "x".repeat(1 << 20) }), /failed with 1/);
  await assert.rejects(fake("kill -9 $$")(event), /SIGKILL/);
  await assert.rejects(fake("echo fine")(event), /JSON/);
  await assert.rejects(fake("echo null")(event), /not an object/);
  await assert.rejects(fake("", { command: [`${dir}/gone`] })(event), /ENOENT/);
  rmSync(`${dir}/hook.json`);
  await assert.rejects(register().before_tool_call.handler(event), /hook\.json/);
});

test("an av that hangs is stopped, and the gateway runs meanwhile", async () => {
  await assert.rejects(fake("exec sleep 600", { timeoutMs: 50 })(event), /did not answer within 50 ms/);

  // This av answers only after the test, on the gateway's thread, has seen it start.
  const answer = fake(`cd '${dir}' && : >started && until [ -e go ]; do sleep 0.02; done`)(event);
  while (!existsSync(`${dir}/started`)) await setTimeout(10);
  writeFileSync(`${dir}/go`, "");
  assert.equal(await answer, undefined);
});
