// Calls the console's server, with this tab's session.

/**
 * @typedef {{label: string, text: string}} Fact
 * @typedef {{code: string, cause?: string, what: string}} Like
 * @typedef {{seq: number, actor: string, kind: string, asked: number, expires: number, subject: string,
 *   facts: Fact[], more: number, like: Like[], erased: boolean}} Request
 * @typedef {{name: string, actor: string, mode: string, text: string, share?: number, frees?: number}} Meter
 * @typedef {{since: number, until: number, actor?: string, like?: Like[]}} Period
 * @typedef {{steward: string, workspace: string, head: number, waiting: number[], queue: Request[], meters: Meter[],
 *   halts: {actor?: string, since: number}[], trial?: Period, run?: Period, standing?: Period[]}} State
 * @typedef {{seq: number, time: number, decision: string, notEnforced: boolean, actor: string, kind: string,
 *   action: string, reason: string}} Row
 */

/** This is kept for one origin and one tab. A cookie would also go to the agent's own servers on other ports. */
const sessionKey = "session";
const patience = 30_000;

/** Settles once every call so far has. */
let quiet = Promise.resolve();

/** Tells of "signedout", with the reason, and of "recorded", with what the Steward did. */
export const news = new EventTarget();

/**
 * @param {"signedout" | "recorded"} type
 * @param {string} detail
 */
export function tell(type, detail) {
  news.dispatchEvent(new CustomEvent(type, { detail }));
}

export function isSignedIn() {
  return sessionStorage.getItem(sessionKey) !== null;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {string | null} [session]
 * @returns {Promise<any>}
 */
export async function call(method, path, body, session = sessionStorage.getItem(sessionKey)) {
  const sent = fetch(`api/${path}`, {
    method,
    headers: { Authorization: `Bearer ${session ?? ""}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(patience),
  }).catch(() => {
    throw new Error(method === "POST" ? "av console does not answer, so this may not have been recorded" : "av console does not answer");
  });
  quiet = Promise.allSettled([quiet, sent]).then(() => {});
  const response = await sent;
  const answer = await response.json();
  if (response.ok) return answer;
  if (response.status === 401 && session !== null && session === sessionStorage.getItem(sessionKey)) {
    sessionStorage.removeItem(sessionKey);
    tell("signedout", answer.error);
  }
  throw new Error(answer.error);
}

/** @param {{link: string} | {token: string}} credential */
export async function signIn(credential) {
  sessionStorage.setItem(sessionKey, (await call("POST", "session", credential)).session);
}

export async function signOut() {
  const session = sessionStorage.getItem(sessionKey);
  sessionStorage.removeItem(sessionKey);
  tell("signedout", "");
  await quiet; // or a call on its way would find the session gone, and fail
  await call("DELETE", "session", undefined, session).catch(() => {}); // it is forgotten here in any case
}
