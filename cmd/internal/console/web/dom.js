// Builds the page's elements. Any text may be an agent's, so all of it goes through spelt.

/** What would hide, reorder or pose as a space. The joiner in an emoji is no exception. */
const hidden = /((?:(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+)/u;

/** @param {string} run */
function namesOf(run) {
  const name = (/** @type {string} */ c) => `U+${(c.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
  return Array.from(run, (c) => ({ "\n": "\\n", "\r": "\\r", "\t": "\\t" })[c] ?? name(c)).join(" ");
}

/**
 * Returns text with each hidden character named, in a mark that no text can imitate.
 * @param {string} text
 */
function spelt(text) {
  const all = document.createDocumentFragment();
  text.split(hidden).forEach((part, i) => all.append(i % 2 ? Object.assign(document.createElement("mark"), { textContent: namesOf(part) }) : part));
  return all;
}

/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {HTMLElement} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(typeof child === "string" ? spelt(child) : child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  return fill(element, ...children);
}

/**
 * @param {string} className
 * @param {() => void} onclick
 * @param {Child[]} children
 */
export function button(className, onclick, ...children) {
  return Object.assign(make("button", className, ...children), { onclick });
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function field(id) {
  return /** @type {HTMLSelectElement | HTMLTextAreaElement} */ (byId(id));
}

/** @param {string} id */
export function dialog(id) {
  return /** @type {HTMLDialogElement} */ (byId(id));
}

/**
 * Makes a list show some items. The elements of those that have not changed stay, and so does the focus.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} build
 */
export function show(list, items, build) {
  const keys = items.map((item) => JSON.stringify(item));
  const wanted = new Set(keys);
  for (const child of [...list.children]) if (!wanted.has(shown.get(child) ?? "")) child.remove();
  let next = list.firstElementChild;
  items.forEach((item, i) => {
    if (next && shown.get(next) === keys[i]) next = next.nextElementSibling;
    else shown.set(list.insertBefore(build(item), next), keys[i]);
  });
  while (list.children.length > items.length) list.lastElementChild?.remove();
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Writes a time by the reader's clock, with its date unless that is today's.
 * @param {number} time
 * @param {boolean} [exact]
 */
export function clock(time, exact) {
  const date = new Date(time);
  const day = date.toDateString() === new Date().toDateString() ? "" : `${date.toLocaleDateString("en-GB", { day: "numeric", month: "short" })} `;
  return day + date.toLocaleTimeString("en-GB", { timeStyle: exact ? "medium" : "short" });
}

/**
 * Makes a sentence of an error or a reason.
 * @param {unknown} cause
 */
export function sentence(cause) {
  const text = cause instanceof Error ? cause.message : String(cause);
  return text && `${text.startsWith("av ") ? text : text[0].toUpperCase() + text.slice(1)}.`;
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  fill(byId("status"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("status")), 6000);
}
