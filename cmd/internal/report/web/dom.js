// Builds the page's elements. Text from the log only ever becomes a text node.
import { decisions } from "./chunks.js";

/** @typedef {import("./chunks.js").Row} Row */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} href
 * @param {(Node | string)[]} children
 */
export function link(href, ...children) {
  return Object.assign(make("a", "", ...children), { href });
}

/** @param {number} n */
export function grouped(n) {
  return n.toLocaleString("en-US");
}

/**
 * Writes a time in UTC, with its milliseconds unless they are 0.
 * @param {number} time
 */
export function stamp(time) {
  return new Date(time).toISOString().replace("T", " ").replace(/(\.000)?Z/, "");
}

/** @param {Row} row */
export function isVerified(row) {
  return row.seq <= Number(document.body.dataset.trusted);
}

/** @param {Row} row */
export function decisionOf(row) {
  return make("span", `decision ${decisions[row.decision]}`, decisions[row.decision]);
}

/** @param {Row} row */
export function actionOf(row) {
  return [make("bdi", "kind", row.kind), " ", make("bdi", "", row.args)];
}

/** @param {Row} row */
export function listItem(row) {
  const what = make("span", "what", make("code", "", ...actionOf(row)));
  if (row.reason) what.append(make("small", "", row.reason));
  const decision = decisionOf(row);
  if (!isVerified(row)) decision.append(make("div", "unverified", "UNVERIFIED"));
  const time = make("span", "time", stamp(row.time).slice(0, 19));
  return make("li", "", link(`#e${row.seq}`, make("span", "seq", String(row.seq)), time, decision, make("span", "actor", make("bdi", "", row.actor)), what));
}

/** @param {unknown} cause */
export function unreadable(cause) {
  return make("span", "warning", `Events in this file cannot be read: it is damaged, or the browser is too old (${cause}).`);
}
