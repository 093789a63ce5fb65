// Signs in, keeps the page up to date, and listens to the keyboard.
import { call, isSignedIn, news, signIn, signOut } from "./api.js";
import { confirmOrder } from "./ask.js";
import { byId, fill, sentence, toast } from "./dom.js";
import { actorsInFeed, clearFeed, followFeed, lookFurtherBack } from "./feed.js";
import { showQueue } from "./queue.js";
import { showStatus } from "./status.js";

const pollEvery = 1000;
/** Approvals and budgets' windows also end with no Event, so all is read again this often. */
const rereadEvery = 10_000;
const title = document.title;

/** @type {import("./api.js").State | undefined} */
let state;
let readAt = 0;
let timer = 0;
let turn = 0;

async function refresh() {
  const mine = ++turn;
  clearTimeout(timer);
  if (!isSignedIn()) return;
  let problem = "";
  try {
    /** @type {typeof state | null} */
    const fresh = await call("GET", state && Date.now() - readAt < rereadEvery ? `state?seen=${state.head}` : "state");
    if (mine !== turn) return;
    if (fresh) {
      [state, readAt] = [fresh, Date.now()];
      showQueue(state);
      showStatus(state);
      document.title = state.waiting.length > 0 ? `(${state.waiting.length}) ${title}` : title;
    }
    if (state) await followFeed(state.head);
  } catch (cause) {
    problem = `This page is out of date. ${sentence(cause)}`;
  }
  if (mine !== turn) return;
  if (byId("offline").textContent !== problem) fill(byId("offline"), problem);
  [byId("gate").hidden, byId("console").hidden] = [true, false];
  timer = setTimeout(refresh, pollEvery);
}

/** @param {unknown} why */
function showGate(why) {
  turn++;
  state = undefined;
  document.title = title;
  for (const box of document.querySelectorAll("dialog")) box.close();
  for (const id of ["queue", "banners", "meters", "standing", "request", "covers", "story"]) fill(byId(id));
  clearFeed();
  [byId("gate").hidden, byId("console").hidden] = [false, true];
  fill(byId("gate-problem"), sentence(why));
  byId("gate").querySelector("input")?.focus();
}

async function enter() {
  const link = new URLSearchParams(location.hash.slice(1)).get("link");
  let problem = /** @type {unknown} */ ("");
  if (link) {
    history.replaceState(null, "", location.pathname);
    await signIn({ link }).catch((cause) => (problem = cause));
  }
  if (isSignedIn()) refresh();
  else showGate(problem);
}

function halt() {
  const actors = new Set([...(state?.queue.map((request) => request.actor) ?? []), ...actorsInFeed()]);
  for (const none of ["", state?.steward ?? ""]) actors.delete(none);
  confirmOrder({ verb: "halt", title: "Halt", text: "Every further action is denied until you resume. What is running already is not stopped.", done: "Halted.", actors: [...actors].sort() });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const box = document.querySelector("dialog[open]");
  const chord = event.ctrlKey || event.metaKey;
  const target = /** @type {HTMLElement} */ (event.target);
  if (box && event.key === "Enter" && event.repeat && !target.matches("textarea")) {
    event.preventDefault();
  } else if (box && event.key === "Enter" && chord) {
    event.preventDefault();
    // On Reject, it is more likely to be meant for that than for Approve.
    const act = /** @type {HTMLElement | null} */ (target.closest(".act") ?? box.querySelector(".main:not([hidden])"));
    // The end of a long request is not to be approved unseen.
    if (act && act.getBoundingClientRect().top > box.getBoundingClientRect().bottom) box.scrollBy(0, box.clientHeight * 0.8);
    else if (!event.repeat) act?.click();
  } else if (box || chord || event.altKey || byId("console").hidden || target.matches("select")) {
    return;
  } else if (event.key === "h") {
    halt();
  } else if (event.key === "j" || event.key === "k") {
    const steps = [...byId("console").querySelectorAll(".step")];
    /** @type {HTMLElement} */ (steps[Math.max(steps.indexOf(target) + (event.key === "j" ? 1 : -1), 0)] ?? target).focus();
  }
}

byId("gate").onsubmit = (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const token = String(new FormData(form).get("token"));
  form.reset();
  signIn({ token }).then(refresh, showGate);
};
byId("sign-out").onclick = signOut;
byId("halt").onclick = halt;
byId("view").onchange = refresh;
byId("older").onclick = () => lookFurtherBack().catch((cause) => toast(sentence(cause)));
for (const close of document.querySelectorAll(".close")) close.addEventListener("click", () => close.closest("dialog")?.close());
news.addEventListener("signedout", (event) => showGate(/** @type {CustomEvent} */ (event).detail));
news.addEventListener("recorded", (event) => {
  toast(/** @type {CustomEvent} */ (event).detail);
  refresh();
});
document.addEventListener("keydown", onKey);
document.addEventListener("visibilitychange", refresh);
addEventListener("hashchange", enter);
enter();
