// Says which Events fit a query. The query lives in the address, so that links and the Back button work.
import { decisions } from "./chunks.js";

/**
 * @typedef {import("./chunks.js").Chunk} Chunk
 * @typedef {import("./chunks.js").Row} Row
 * @typedef {{since: number, until: number, mayHave: (chunk: Chunk) => boolean, has: (row: Row) => boolean}} Filter
 */

export const fields = ["text", "decision", "actor", "code", "since", "until"];

/**
 * Reads a date and perhaps a time of day, in UTC. As the end of a range, it takes in the whole of its last unit.
 * @param {string} text
 * @param {boolean} end
 */
function parseTime(text, end) {
  const typed = text.trim().replace(/\s*(Z|UTC)$/i, "").replace(/[\sT]+/i, "T");
  const rest = end ? "9999-12-31T23:59:59.999" : "1970-01-01T00:00:00.000";
  const time = /^(\d{4}-\d\d-\d\d(T\d\d(:\d\d(:\d\d(\.\d{1,3})?)?)?)?)?$/.test(typed) ? Date.parse(`${typed}${rest.slice(typed.length)}Z`) : NaN;
  if (Number.isNaN(time)) throw new RangeError(`“${text}” is no time. Write it as 2026-03-01 02:10, in UTC.`);
  return time;
}

/**
 * Returns no Filter for a query that every Event fits, and throws a RangeError for one that cannot be read.
 * @param {URLSearchParams} query
 * @returns {Filter | undefined}
 */
export function filterOf(query) {
  const values = fields.map((name) => query.get(name) ?? "");
  if (values.every((value) => value === "")) return undefined;
  const [text, decisionName, actor, code] = values;
  const [since, until] = [parseTime(values[4], false), parseTime(values[5], true)];
  const decision = decisions.indexOf(decisionName);
  const phrase = new RegExp(text.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  return {
    since,
    until,
    mayHave: (chunk) =>
      chunk.until >= since && chunk.since <= until &&
      (decision < 0 || chunk.decided[decision] > 0) &&
      (!actor || (chunk.actors?.includes(actor) ?? true)) &&
      (!code || chunk.codes.includes(code)),
    has: (row) =>
      row.time >= since && row.time <= until &&
      (decision < 0 || row.decision === decision) &&
      (!actor || row.actor === actor) &&
      (!code || row.code === code || row.law === code) &&
      (!text || phrase.test(`${row.actor} ${row.kind} ${row.args}\n${row.reason}\n${row.code}\n${row.labels}`)),
  };
}

/** @param {Iterable<[string, string]>} pairs of which the last for each name counts */
export function addressOf(pairs) {
  return `#events?${new URLSearchParams([...new Map(pairs)].filter(([, value]) => value !== ""))}`;
}
