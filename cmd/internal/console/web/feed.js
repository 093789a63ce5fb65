// The feed of decisions, and the explanation of one.
import { call } from "./api.js";
import { isAsking } from "./ask.js";
import { button, byId, clock, dialog, field, fill, make, sentence, show, toast } from "./dom.js";

/**
 * @typedef {import("./api.js").Row} Row
 * @typedef {{tag: string, key: string, text: string, events: number[]}} Line
 */

/** As new rows come, those past this many go. */
const keptRows = 400;

/** The rows are of the Events after next, up to head. */
let feed = { view: "", head: 0, next: 0, rows: /** @type {Row[]} */ ([]) };

export function clearFeed() {
  setFeed({ view: "", head: 0, next: 0, rows: [] });
}

/** @param {typeof feed} now */
function setFeed(now) {
  feed = now;
  show(byId("feed"), feed.rows, rowOf);
  byId("older").hidden = feed.next === 0;
  fill(byId("feed-end"), feed.rows.length === 0 && (feed.next === 0 ? "There are none." : `There are none after Event ${feed.next}.`));
}

/** @param {number} head */
export async function followFeed(head) {
  const [before, view] = [feed, field("view").value];
  const seen = before.view === view ? before.head : 0;
  if (seen === head) return;
  /** @type {{rows: Row[], next: number}} */
  let { rows, next } = await call("GET", `events?view=${view}&from=${seen + 1}&to=${head}`);
  if (feed !== before) return;
  if (seen > 0 && next === seen) [rows, next] = [[...rows, ...before.rows], before.next];
  setFeed({ view, head, next: rows[keptRows]?.seq ?? next, rows: rows.slice(0, keptRows) });
}

export async function lookFurtherBack() {
  const { view, next } = feed;
  const page = await call("GET", `events?view=${view}&to=${next}`);
  if (feed.view === view && feed.next === next) setFeed({ ...feed, next: page.next, rows: [...feed.rows, ...page.rows] });
}

export function actorsInFeed() {
  return feed.rows.map((row) => row.actor);
}

/** @param {Row} row */
function decisionOf({ decision, notEnforced }) {
  return make("span", `decision ${decision}`, decision, notEnforced && make("small", "", "not enforced"));
}

/** @param {Row} row */
function rowOf(row) {
  const what = make("span", "what", make("code", "", make("span", "soft", row.kind), " ", row.action), row.reason && make("small", "raw", row.reason));
  return make("li", "", button("step", () => explain(row.seq), make("span", "time", clock(row.time, true)), decisionOf(row), make("span", "actor raw", row.actor), what));
}

/** @param {number} seq */
async function explain(seq) {
  /** @type {{row: Row, lines: Line[], earlier: Row[], later: Row[]} | void} */
  const story = await call("GET", `events/${seq}`).catch((cause) => toast(sentence(cause)));
  const box = dialog("explanation");
  if (!story || (isAsking() && !box.open)) return;
  const { row, lines, earlier, later } = story;
  let group = make("dl", "");
  const parts = [
    make("p", "who", decisionOf(row), make("b", "raw", row.actor), make("code", "kind", row.kind), make("span", "soft", clock(row.time, true))),
    row.action && make("code", "subject", row.action),
    row.reason && make("p", "raw", row.reason),
    group,
  ];
  for (const { tag, key, text, events } of lines) {
    if (tag === "law" || tag === "heading") {
      group = make("dl", "");
      parts.push(make("h3", "", tag === "law" && "Law: ", text), group);
    } else if (tag === "unless followed") {
      parts.push(make("p", "empty", text));
    } else {
      const links = events.flatMap((event) => [" ", button("link", () => explain(event), `Event ${event}`)]);
      group.append(make("dt", ["allow", "escalate", "deny"].includes(tag) ? `decision ${tag}` : "", tag), make("dd", "", key && make("code", "", key), key && " ", make("span", "raw", text), ...links));
    }
  }
  for (const [title, rows] of /** @type {const} */ ([["Before it", earlier], ["After it", later]])) {
    if (rows.length > 0) parts.push(make("h3", "", title), make("ol", "rows", ...rows.map(rowOf)));
  }
  fill(byId("explained"), `Event ${seq}`);
  fill(byId("story"), ...parts);
  if (!box.open) box.showModal();
  byId("explained").focus();
  box.scrollTop = 0;
}
