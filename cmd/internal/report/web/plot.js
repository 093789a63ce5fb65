// Lets a reader pick a stretch of time from a chart, with the pointer or the keyboard.
import { grouped, make, stamp, byId } from "./dom.js";

/**
 * @typedef {{start: number, width: number, columns: number}} Axis
 * @typedef {Map<number, number[]>} Counts of each column, by decision
 */

const lastTime = Date.parse("9999-12-31T23:59:59.999Z");

/**
 * @param {HTMLElement} plot
 * @param {Axis} axis
 * @param {Counts | undefined} counts
 * @param {(range: [string, string][]) => void} pick
 */
export function makePickable(plot, axis, counts, pick) {
  const cursor = make("div", "cursor");
  const readout = byId("readout");
  let [anchor, column, dragging] = [0, 0, false];

  const picked = () => [Math.min(anchor, column), Math.max(anchor, column) + 1];
  const times = () => {
    const [from, to] = picked().map((n) => axis.start + n * axis.width);
    // As an end, a whole second takes in its milliseconds.
    return [stamp(from), new Date(Math.min(to - 1, lastTime)).toISOString().replace("T", " ").replace(/(\.999)?Z/, "")];
  };
  const finish = () => {
    const [since, until] = times();
    hide();
    pick([["since", since], ["until", until]]);
  };
  const hide = () => {
    dragging = false;
    cursor.remove();
    readout.replaceChildren();
  };
  /** @param {number} to @param {boolean} extend */
  const move = (to, extend) => {
    column = Math.max(0, Math.min(to, axis.columns - 1));
    if (!extend) anchor = column;
    const [from, end] = picked();
    cursor.style.left = `${(100 * from) / axis.columns}%`;
    cursor.style.width = `${(100 * (end - from)) / axis.columns}%`;
    plot.append(cursor);

    const sum = [0, 0, 0];
    for (let i = from; i < end; i++) counts?.get(i)?.forEach((n, decision) => (sum[decision] += n));
    const [denied, escalated, allowed] = sum.map(grouped);
    readout.textContent = times().join(" to ") + (counts ? `\n${allowed} allowed, ${escalated} escalated, ${denied} denied` : "");
    const box = cursor.getBoundingClientRect();
    readout.style.left = "0";
    readout.style.top = `${box.top - readout.offsetHeight - 4}px`;
    readout.style.left = `${Math.max(4, Math.min(box.left, document.documentElement.clientWidth - readout.offsetWidth - 4))}px`;
  };
  /** @param {PointerEvent} event */
  const under = (event) => {
    const box = plot.getBoundingClientRect();
    return Math.floor(((event.clientX - box.left) / box.width) * axis.columns);
  };

  plot.tabIndex = 0;
  plot.setAttribute("role", "application");
  plot.addEventListener("pointermove", (event) => move(under(event), dragging));
  plot.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    move(under(event), false);
    dragging = true;
    plot.setPointerCapture(event.pointerId);
  });
  plot.addEventListener("pointerup", () => dragging && finish());
  for (const type of ["pointerleave", "pointercancel", "blur"]) plot.addEventListener(type, hide);
  plot.addEventListener("focus", () => dragging || move(column, false));
  plot.addEventListener("keydown", (event) => {
    const to = { ArrowLeft: column - 1, ArrowRight: column + 1, Home: 0, End: axis.columns }[event.key];
    if (event.altKey || (to === undefined && event.key !== "Enter")) return;
    event.preventDefault();
    if (to === undefined) finish();
    else move(to, event.shiftKey);
  });
}

/**
 * Draws counts as timeline.go does.
 * @param {Axis} axis
 * @param {Counts} counts
 */
export function drawCounts(axis, counts) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", `0 0 ${axis.columns} 43`);
  svg.setAttribute("preserveAspectRatio", "none");
  ["deny", "escalate", "allow"].forEach((name, decision) => {
    const most = Math.max(...[...counts.values()].map((n) => n[decision]));
    const bars = [...counts].filter(([, n]) => n[decision] > 0).map(([column, n]) => {
      const height = Math.max(12 * Math.sqrt(n[decision] / most), 3);
      return `M${column + 0.08} ${42 - 14 * decision}v-${height}h.84v${height}z`;
    });
    const path = svg.appendChild(document.createElementNS(namespace, "path"));
    path.setAttribute("class", name);
    path.setAttribute("d", bars.join(""));
  });
  const plot = make("div", "plot", svg);
  plot.setAttribute("aria-label", "The listed Events over time");
  return plot;
}
