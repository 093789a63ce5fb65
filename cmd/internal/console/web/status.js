// The banners, the budgets and the standing approvals.
import { confirmOrder } from "./ask.js";
import { button, byId, clock, fill, make, show } from "./dom.js";
import { likesOf } from "./queue.js";

/**
 * @typedef {import("./api.js").State} State
 * @typedef {Parameters<typeof confirmOrder>[0]} Order
 * @typedef {{mood: string, head: string, text: string, order?: Order}} Banner
 */

/** @param {State} state */
export function showStatus(state) {
  fill(byId("workspace"), state.workspace);
  fill(byId("steward"), state.steward);
  show(byId("banners"), bannersOf(state), ({ mood, head, text, order }) =>
    make("div", `banner ${mood}`, make("p", "", make("b", "", head), " ", text), order && button("", () => confirmOrder(order), order.title)));
  show(byId("meters"), state.meters.length > 0 ? state.meters : [null], meterOf);
  show(byId("standing"), state.standing ?? [], standingOf);
  byId("standing-part").hidden = !state.standing;
}

/** @param {State} state */
function bannersOf({ halts, trial, run }) {
  /** @type {Banner[]} */
  const all = halts.map(({ actor, since }) => ({
    mood: "bad",
    head: actor ? `The actor ${actor} is halted.` : "Everyone is halted.",
    text: `${actor ? "Its" : "All"} actions have been denied since Event ${since}.`,
    order: { verb: "resume", title: "Resume", text: `This lifts the halt on ${actor ? `the actor ${actor}` : "everyone"}. Any other halt stands.`, done: "Lifted the halt.", terms: { actor } },
  }));
  if (trial) {
    const order = { verb: "enforce", title: "End the trial", text: "From now on, denials and escalations are enforced.", done: "The policy is enforced." };
    all.push({ mood: "unsure", head: `On trial until ${clock(trial.until)}.`, text: "Decisions are recorded and not enforced, except the guard's own protection and halts.", order });
  }
  if (run && run.until > Date.now()) all.push({ mood: "", head: `Unattended run until ${clock(run.until)}.`, text: "Escalations queue here while the agent goes on with other work." });
  else if (run) all.push({ mood: "bad", head: `The run's deadline passed at ${clock(run.until)}.`, text: "Actions are denied until a Steward ends the run or starts another." });
  return all;
}

/** @param {import("./api.js").Meter | null} meter */
function meterOf(meter) {
  if (!meter) return make("li", "empty", "The policy sets no budget.");
  const { name, actor, mode, text, share, frees } = meter;
  const bar = make("span", "");
  bar.style.width = `${100 * (share ?? 0)}%`;
  return make("li", `meter ${mode}`,
    make("div", "heading", make("span", "", make("b", "", name), " ", make("span", "soft raw", actor)), mode !== "normal" && make("span", "mode", mode)),
    share !== undefined && make("div", "bar", bar),
    make("small", "", make("span", "", text), frees !== undefined && make("span", "", `frees ${clock(frees)}`)));
}

/** @param {import("./api.js").Period} standing */
function standingOf({ since, until, actor, like }) {
  const end = () => confirmOrder({
    verb: "disallow", title: "End the approval", terms: { standing: since }, done: "Ended the standing approval.",
    text: `These will wait for a Steward again: ${like?.map(({ what }) => what).join("; ")}`,
  });
  return make("li", "heading", make("div", "", likesOf(like ?? []), make("small", "", make("span", "raw", actor ?? "any actor"), ` · until ${clock(until)}`)), button("", end, "End"));
}
