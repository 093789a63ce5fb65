// Wires the page up, and keeps it in step with its address: #e13 is an Event, and #events?actor=a a list.
import { findChunks } from "./chunks.js";
import { byId, make } from "./dom.js";
import { explain } from "./explain.js";
import { addressOf, fields } from "./filter.js";
import { list, turn } from "./list.js";
import { makePickable } from "./plot.js";

const form = /** @type {HTMLFormElement} */ (byId("filter"));
const drawer = /** @type {HTMLDialogElement} */ (byId("explanation"));

/** The query of the list, and the address to go back to when an explanation closes. */
let listed = /** @type {string | undefined} */ (undefined);
let behind = "#";

/** @param {string} name */
function field(name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

function route() {
  const seq = /^#e([1-9]\d{0,14})$/.exec(location.hash)?.[1];
  const asked = /^#events\?(.*)/.exec(location.hash)?.[1];
  const query = asked ?? listed ?? "";
  if (seq) {
    explain(Number(seq));
  } else {
    behind = location.hash || "#";
    drawer.close();
  }
  if (query === listed) return;
  listed = query;
  const params = new URLSearchParams(query);
  for (const name of fields) field(name).value = params.get(name) ?? "";
  list(params);
  if (asked !== undefined) goToList();
}

function goToList() {
  byId("events").scrollIntoView();
  if (!form.contains(document.activeElement)) byId("events").focus({ preventScroll: true });
}

function submit() {
  location.hash = addressOf(fields.map((name) => [name, field(name).value]));
}

function wirePlots() {
  const { start, width, columns } = document.body.dataset;
  const axis = { start: Number(start), width: Number(width), columns: Number(columns) };
  for (const plot of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".plot"))) {
    /** @type {number[][] | null} */
    const counts = JSON.parse(plot.dataset.counts ?? "null");
    makePickable(plot, axis, counts ? new Map(counts.map(([column, ...decided]) => [column, decided])) : undefined, (range) => {
      location.hash = addressOf([["actor", plot.dataset.actor ?? ""], ...range]);
      goToList();
    });
  }
}

function wireControls() {
  addEventListener("hashchange", route);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  field("decision").addEventListener("change", submit);
  byId("jump").addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = `#e${Number(byId("jump").querySelector("input")?.value.replace(/\D/g, ""))}`;
  });
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    if (target === drawer || target === byId("close")) drawer.close();
    if (target.matches("[data-turn]")) turn(target);
    // The list may be showing that query already.
    if (target.closest('a[href^="#events?"]')) {
      listed = undefined;
      if (target.closest("a")?.hash === location.hash) route();
    }
  });
  drawer.addEventListener("close", () => {
    if (!drawer.open && /^#e\d/.test(location.hash)) history.replaceState(null, "", behind);
  });
}

if (!byId("end")) {
  byId("verification").before(make("p", "warning", "This file was cut short, so Events are missing from its list. Get it again."));
}
if (form) {
  findChunks();
  wirePlots();
  wireControls();
  document.body.classList.add("ready");
  route();
}
