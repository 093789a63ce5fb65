// Reads files, each only if the service at $AV_URL allows it for the token in $AV_TOKEN.

import { readFile, realpath } from "node:fs/promises";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {{seq: number, decision: string, code: string, reason: string, not_enforced?: boolean}} Decision */

/** The action must not run. Its message is for the model to read. */
class Refused extends Error {}

/**
 * Tries again with the same body, which its id makes safe.
 * @param {string} route
 * @param {object} body
 * @returns {Promise<Decision>}
 */
async function post(route, body) {
  for (const pause of [200, 1000, 3000, 0]) {
    const response = await fetch(process.env.AV_URL + route, {
      method: "POST",
      headers: { Authorization: `Bearer ${process.env.AV_TOKEN?.trim()}` },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(15_000),
    }).catch(() => undefined);
    if (response?.ok) return /** @type {Promise<Decision>} */ (response.json());
    if (response && ![429, 503, 504].includes(response.status)) throw new Refused(await response.text());
    await sleep(pause);
  }
  throw new Refused("the service did not answer");
}

/**
 * Runs an effect if it is allowed, and reports how it went.
 * @template T
 * @param {string} kind
 * @param {object} args
 * @param {() => Promise<T>} effect
 * @returns {Promise<T>}
 */
async function governed(kind, args, effect) {
  // Nobody else has this id, so a duplicate is this call's own lost answer.
  const decision = await post("/v1/decide", { id: crypto.randomUUID(), kind, args });
  if (decision.decision !== "allow" && !decision.not_enforced) throw new Refused(`${decision.reason} [${decision.code}]`);
  let outcome = "failed";
  try {
    const result = await effect();
    outcome = "ok";
    return result;
  } finally {
    await post("/v1/receipts", { permit: decision.seq, outcome });
  }
}

for (const name of process.argv.slice(2)) {
  const path = await realpath(name); // the service cannot see this machine's links
  try {
    console.log((await governed("file.read", { path }, () => readFile(path, "utf8"))).trimEnd());
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    console.log("refused:", error.message);
  }
}
