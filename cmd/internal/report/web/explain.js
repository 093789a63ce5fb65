// Lays out the explanation that package explain wrote of one Event.
import { chunkOf, decisions, followersOf, linesOf, rowsAt } from "./chunks.js";
import { actionOf, byId, decisionOf, grouped, isVerified, link, listItem, make, stamp, unreadable } from "./dom.js";
import { addressOf } from "./filter.js";

/**
 * @typedef {import("./chunks.js").Line} Line
 * @typedef {import("./chunks.js").Row} Row
 */

/** How many Events are listed on either side of the one explained. */
const relatedRows = 32;
const escalated = decisions.indexOf("escalate");
const allowed = decisions.indexOf("allow");

let explaining = 0;

/** @param {number} seq */
export async function explain(seq) {
  explaining = seq;
  const parts = await partsOf(seq).catch((cause) => [make("p", "", unreadable(cause))]);
  if (explaining !== seq || location.hash !== `#e${seq}`) return;
  byId("explained").textContent = `Event ${seq}`;
  byId("story").replaceChildren(...parts);
  for (const [id, to, href] of /** @type {const} */ ([["earlier", seq - 1, `#e${seq - 1}`], ["later", seq + 1, `#e${seq + 1}`], ["around", seq, `#events?at=${seq}`]])) {
    if (chunkOf(to)) byId(id).setAttribute("href", href);
    else byId(id).removeAttribute("href");
  }
  const dialog = /** @type {HTMLDialogElement} */ (byId("explanation"));
  if (!dialog.open) dialog.showModal();
  // The link that led here may be gone.
  if (!dialog.contains(document.activeElement)) byId("explained").focus();
  dialog.scrollTop = 0;
}

/** @param {number} seq */
async function partsOf(seq) {
  const chunk = chunkOf(seq);
  if (!chunk) return [make("p", "empty", "This report does not have that Event. It is outside the report's range, or could not be read.")];
  const [[row], lines] = await Promise.all([rowsAt([seq]), linesOf(chunk, seq)]);

  /** @type {HTMLElement[]} */
  const parts = [];
  if (!isVerified(row)) parts.push(make("p", "warning", "This Event is not verified. What it says may be forged."));
  parts.push(make("p", "outcome", decisionOf(row), link(addressOf([["actor", row.actor]]), make("bdi", "", row.actor)), ` at ${stamp(row.time)} UTC`));
  if (row.kind) parts.push(make("div", "action", ...actionOf(row)));
  if (row.kind && row.reason) parts.push(make("p", "outcome", make("bdi", "", row.reason)));

  let group = make("dl", "");
  parts.push(group);
  if (row.labels) group.append(...termOf({ tag: "labels", key: row.labels, text: "", events: [] }));
  if (!row.kind) group.append(...termOf({ tag: "code", key: row.code, text: "", events: [] }));
  let unlessFollowed = "";
  for (const line of lines) {
    if (line.tag === "law" || line.tag === "heading") {
      group = make("dl", "");
      parts.push(make("h3", "", line.tag === "law" ? "Law: " : "", make("bdi", "", line.text)), group);
    } else if (line.tag === "unless followed") {
      unlessFollowed = line.text + ("gaps" in document.body.dataset ? " That is not certain, since some Events were erased or could not be read." : "");
    } else {
      group.append(...termOf(line));
    }
  }

  const causes = new Set([row.followsUp, ...lines.filter((line) => line.tag === "").flatMap((line) => line.events)]);
  const later = await laterThan(row);
  parts.push(...related("Before it: the Events that it depends on", await rowsAt([...causes].sort((a, b) => a - b))), ...related("After it", later));
  if (later.length === 0 && unlessFollowed) parts.push(make("h3", "", "After it"), make("p", "empty", unlessFollowed));
  return parts;
}

/** @param {Line} line */
function termOf({ tag, key, text, events }) {
  const isVerdict = decisions.includes(tag);
  const term = make("dt", isVerdict ? `decision ${tag}` : "", tag);
  term.classList.toggle("alert", tag === "replay failed" || tag === "not replayed");
  const words = [make("code", "", key), make("bdi", "", text)].filter((part) => part.textContent);
  const detail = make("dd", "", ...(isVerdict ? words.reverse() : words).flatMap((part) => [part, " "]));
  events.forEach((seq, i) => detail.append(i > 0 ? ", " : events.length > 1 ? "Events " : "Event ", link(`#e${seq}`, String(seq))));
  return [term, detail];
}

/**
 * Follows an Event up, and an approval on to the receipt of the action that used it.
 * @param {Row} row
 */
async function laterThan(row) {
  const isAnswer = row.kind === "authority.approve" || row.kind === "authority.reject";
  let later = await followersOf(row.seq);
  if (row.followsUp && (row.decision === escalated || isAnswer)) later = later.concat(await followersOf(row.followsUp));
  for (const use of later.filter((next) => next.decision === allowed && next.kind !== "receipt").slice(-relatedRows)) {
    later = later.concat(await followersOf(use.seq));
  }
  return later.filter((next) => next.seq > row.seq).sort((a, b) => a.seq - b.seq);
}

/**
 * @param {string} title
 * @param {Row[]} rows
 */
function related(title, rows) {
  if (rows.length === 0) return [];
  const note = rows.length > relatedRows ? [make("p", "note", `These are the last ${relatedRows} of ${grouped(rows.length)}.`)] : [];
  return [make("h3", "", title), ...note, make("ol", "rows", ...rows.slice(-relatedRows).map(listItem))];
}
