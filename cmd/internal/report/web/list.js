// The list of Events: searches the chunks, and shows a page of what it has found.
import { chunks, rowsAt, rowsOf } from "./chunks.js";
import { byId, grouped, listItem, make, stamp, unreadable } from "./dom.js";
import { addressOf, filterOf } from "./filter.js";
import { drawCounts, makePickable } from "./plot.js";

/**
 * @typedef {object} Search
 * @property {number[]} found
 * @property {number} top the position in found of the page's first row
 * @property {number} marked an Event to point out
 * @property {string} note what is still being done, if anything
 */

const pageRows = 50;
const spreadColumns = 120;
const spreadWidths = [1, 10, 100, 1e3, 5e3, 15e3, 6e4, 3e5, 9e5, 36e5, 108e5, 216e5, 864e5];
/** How long a search may keep the page from answering, in milliseconds. */
const slice = 60;

/** @type {Search} */
let search = { found: [], top: 0, marked: 0, note: "" };

/**
 * Lists the Events that fit a query, and gives up once another is asked for.
 * @param {URLSearchParams} query
 */
export async function list(query) {
  const mine = (search = { found: /** @type {number[]} */ ([]), top: 0, marked: Number(query.get("at")), note: "" });
  byId("spread").replaceChildren();
  byId("events").setAttribute("aria-busy", "true");
  try {
    const filter = filterOf(query);
    if (filter) {
      await scan(mine, filter, query);
    } else {
      for (const chunk of chunks) for (let i = 0; i < chunk.count; i++) mine.found.push(chunk.first + i);
      mine.top = Math.max(mine.found.indexOf(mine.marked) - 5, 0);
    }
    if (search === mine) await showPage();
  } catch (cause) {
    if (search !== mine) return;
    byId("list").replaceChildren();
    byId("status").replaceChildren(cause instanceof RangeError ? make("span", "warning", cause.message) : unreadable(cause));
  }
  if (search === mine) byId("events").setAttribute("aria-busy", "false");
}

/**
 * @param {Search} mine
 * @param {import("./filter.js").Filter} filter
 * @param {URLSearchParams} query
 */
async function scan(mine, filter, query) {
  const likely = chunks.filter(filter.mayHave);
  const axis = axisOf(
    Math.max(filter.since, chunks.reduce((time, chunk) => Math.min(time, chunk.since), Infinity)),
    Math.min(filter.until, chunks.reduce((time, chunk) => Math.max(time, chunk.until), 0)),
  );
  /** @type {import("./plot.js").Counts} */
  const counts = new Map();
  let pause = performance.now() + slice;
  for (const [i, chunk] of likely.entries()) {
    for (const row of (await rowsOf(chunk)).filter(filter.has)) {
      mine.found.push(row.seq);
      const column = Math.floor((row.time - axis.start) / axis.width);
      const decided = counts.get(column) ?? [0, 0, 0];
      decided[row.decision]++;
      counts.set(column, decided);
    }
    if (search === mine && performance.now() > pause) {
      mine.note = ` so far; searching, ${Math.floor((100 * i) / likely.length)}%`;
      await showPage();
      await new Promise((resume) => setTimeout(resume));
      pause = performance.now() + slice;
    }
    if (search !== mine) return;
  }
  mine.note = "";
  if (mine.found.length > 1) {
    const plot = drawCounts(axis, counts);
    makePickable(plot, axis, counts, (range) => (location.hash = addressOf([...query, ...range])));
    const ends = [stamp(axis.start), "Click or drag to narrow the time", stamp(axis.start + axis.width * axis.columns)];
    byId("spread").replaceChildren(plot, make("p", "", ...ends.map((text) => make("span", "", text))));
  }
}

/**
 * @param {number} since
 * @param {number} until
 */
function axisOf(since, until) {
  const least = (until - since + 1) / spreadColumns;
  const width = spreadWidths.find((w) => w >= least) ?? Math.ceil(least / 864e5) * 864e5;
  const start = since - (since % width);
  return { start, width, columns: Math.floor((until - start) / width) + 1 };
}

/** The Events that are on the screen, so that a search in progress does not redraw them under the pointer. */
let drawn = "";

async function showPage() {
  const mine = search;
  const { found, top, marked } = mine;
  const seqs = found.slice(top, top + pageRows);
  const key = `${marked} ${seqs}`;
  if (key !== drawn || !byId("list").firstChild) {
    const rows = await rowsAt(seqs);
    if (search !== mine || mine.top !== top) return;
    drawn = key;
    byId("list").replaceChildren(...rows.map(listItem));
    byId("list").querySelector(`a[href="#e${marked}"]`)?.setAttribute("aria-current", "true");
  }
  const range = found.length > pageRows ? `${grouped(top + 1)} to ${grouped(top + seqs.length)} of ` : "";
  byId("status").textContent = `${range}${grouped(found.length)} ${found.length === 1 ? "Event" : "Events"}${mine.note}`;
  for (const button of document.querySelectorAll("[data-turn]")) {
    button.setAttribute("aria-disabled", String(topAfter(button) === top));
  }
}

/** @param {Element} button */
function topAfter(button) {
  const { found, top } = search;
  const more = top + pageRows < found.length;
  switch (button.getAttribute("data-turn")) {
    case "previous":
      return Math.max(top - pageRows, 0);
    case "next":
      return more ? top + pageRows : top;
    case "last":
      return more ? found.length - pageRows : top;
    default:
      return 0;
  }
}

/** @param {Element} button */
export function turn(button) {
  search.top = topAfter(button);
  byId("status").scrollIntoView({ block: "nearest" });
  showPage().catch((cause) => byId("status").replaceChildren(unreadable(cause)));
}
