// The dialogs in which a Steward acts. Nothing is ordered from a list, which may shift under the pointer.
import { call, tell } from "./api.js";
import { byId, dialog, field, fill, make, sentence } from "./dom.js";

/** A dialog's buttons are dead for this long, so that the second half of a double click does nothing. */
const armingTime = 600;

let arming = 0;

/**
 * @param {HTMLDialogElement} box
 * @param {boolean} on
 */
function arm(box, on) {
  clearTimeout(arming);
  for (const act of box.querySelectorAll(".act")) act.ariaDisabled = String(!on);
}

/** @param {HTMLDialogElement} box */
function problemOf(box) {
  return /** @type {HTMLElement} */ (box.querySelector(".problem"));
}

/** @param {HTMLDialogElement} box */
export function present(box) {
  fill(problemOf(box));
  arm(box, false);
  arming = setTimeout(() => arm(box, true), armingTime);
  box.showModal();
  box.scrollTop = 0;
}

/**
 * Says why a dialog has nothing left to do.
 * @param {HTMLDialogElement} box
 * @param {string} why
 */
export function spoil(box, why) {
  arm(box, false);
  fill(problemOf(box), why);
}

/**
 * Sends what a dialog's button stands for, if that is armed.
 * @param {HTMLElement} pressed
 * @param {string} path
 * @param {object} terms
 * @param {string} done
 */
export async function send(pressed, path, terms, done) {
  const box = /** @type {HTMLDialogElement} */ (pressed.closest("dialog"));
  if (pressed.ariaDisabled !== "false") return;
  arm(box, false);
  box.ariaBusy = "true";
  try {
    await call("POST", path, terms);
    box.close();
    tell("recorded", done);
  } catch (cause) {
    fill(problemOf(box), sentence(cause));
    arm(box, true);
    if (!box.open) tell("recorded", sentence(cause));
  } finally {
    box.ariaBusy = null;
  }
}

/** Reports whether a dialog is open, or its answer is on its way. No other may open then. */
export function isAsking() {
  return document.querySelector("dialog[open], dialog[aria-busy]") !== null;
}

/**
 * Asks before an order is given.
 * @param {{verb: string, title: string, text: string, done: string, terms?: object, actors?: string[]}} order
 */
export function confirmOrder({ verb, title, text, done, terms, actors }) {
  if (isAsking()) return;
  fill(byId("order-title"), title);
  fill(byId("order-text"), text);
  const confirm = fill(byId("confirm"), title);
  confirm.classList.toggle("alarm", verb === "halt");
  fill(field("whom"), ...["", ...(actors ?? [])].map((value) => Object.assign(make("option", "", value ? `only ${value}` : "everyone"), { value })));
  byId("whom-part").hidden = !actors;
  field("order-note").value = "";
  confirm.onclick = () => send(confirm, `orders/${verb}`, { actor: field("whom").value, ...terms, note: field("order-note").value }, done);
  present(dialog("order"));
}
