// The approval queue, and the review of one request.
import { call } from "./api.js";
import { isAsking, present, send, spoil } from "./ask.js";
import { button, byId, clock, dialog, field, fill, make, sentence, show, toast } from "./dom.js";

/** @typedef {import("./api.js").Request} Request */

/** The request under review. Its dialog shows and answers no other, whatever the queue does. */
let reviewed = 0;

/** @param {import("./api.js").State} state */
export function showQueue({ queue, waiting }) {
  show(byId("queue"), queue, cardOf);
  fill(byId("count"), waiting.length > 0 && String(waiting.length));
  const unlisted = waiting.length - queue.length;
  fill(byId("queue-end"), waiting.length === 0 ? "Nothing waits for an answer." : unlisted > 0 && `${unlisted} more will be listed as these are answered.`);
  const box = dialog("review");
  if (box.open && !box.ariaBusy && !waiting.includes(reviewed)) spoil(box, "This no longer waits: it was answered elsewhere, or has expired.");
}

/** @param {Request} request */
function cardOf(request) {
  const open = button("step", () => review(request.seq), "Review");
  open.ariaLabel = `Review request ${request.seq}`;
  const card = make("li", "card", make("div", "heading", whoOf(request), open), make("code", "subject", request.subject), factsOf(request));
  card.dataset.seq = String(request.seq);
  return card;
}

/** @param {Request} request */
function whoOf({ seq, actor, kind, asked, expires }) {
  return make("p", "who", make("b", "raw", actor), make("code", "kind", kind), make("span", "soft", `#${seq} · asked ${clock(asked)} · expires ${clock(expires)}`));
}

/** @param {Request} request */
function factsOf({ facts, more }) {
  const list = make("dl", "");
  for (const { label, text } of facts) {
    list.append(make("dt", /^(write|delete|send)/.test(label) ? "changes" : "", label), make("dd", "", make(label === "why" || label === "note" ? "span" : "code", "raw", text)));
  }
  if (more > 0) list.append(make("dt", ""), make("dd", "soft", `and ${more} more`));
  return list;
}

/**
 * Numbers the lines, so that blank ones cannot pass for the end.
 * @param {string} text
 */
function linesOf(text) {
  const lines = text.split("\n");
  const block = make("code", lines.length > 1 ? "subject numbered" : "subject");
  for (const line of lines) block.append(make("span", "", line));
  return block;
}

/** @param {import("./api.js").Like[]} likes */
export function likesOf(likes) {
  return make("ul", "likes", ...likes.map((like) => make("li", "", make("code", "", like.what), " ", make("span", "soft", like.cause ?? like.code))));
}

/** @param {number} seq */
async function review(seq) {
  /** @type {Request | void} */
  const request = await call("GET", `approvals/${seq}`).catch((cause) => toast(sentence(cause)));
  if (!request || isAsking()) return;
  reviewed = seq;
  const [box, lease, note, approve, reject] = [dialog("review"), field("lease"), field("review-note"), byId("approve"), byId("reject")];
  fill(byId("review-title"), `Request #${seq}`);
  fill(byId("request"), whoOf(request), linesOf(request.subject), factsOf(request));
  fill(byId("covers"), make("p", "", "Until then, ", make("b", "raw", request.actor), " and its sub-agents may do anything that would wait only for the following, in any directory and with any data:"), likesOf(request.like));
  byId("lease-part").hidden = request.like.length === 0;
  approve.hidden = request.erased;
  lease.value = note.value = "";
  const chosen = () => lease.querySelector(":checked")?.textContent;
  const relabel = () => {
    byId("covers").hidden = lease.value === "";
    fill(approve, `Approve ${chosen()}`);
  };
  lease.onchange = relabel;
  relabel();
  approve.onclick = () => send(approve, `approvals/${seq}/approve`, { note: note.value, ttl: lease.value }, `Approved #${seq} ${chosen()}. The agent may try again.`);
  reject.onclick = () => send(reject, `approvals/${seq}/reject`, { note: note.value }, `Rejected #${seq}.`);
  present(box);
}
