// The coloured timeline: a slider that steps from passage to passage.

import { fill, h } from "../dom.js";
import { clock, t } from "../text.js";
import { passageAt } from "./nearby.js";
import { COLOURS, chip, colourName, isCheckable, passageLabel } from "./words.js";

// Green rises above the line and orange hangs below it, so the shape says what the colour does.
const SHAPES = { green: [0, 27], orange: [21, 27], grey: [18, 12], veiled: [14, 20], aside: [23, 2] };
// The share of the line from which a bar has an outline, which would swallow a thinner one.
const BROAD = 0.02;
// How far, in pixels, a finger may land from a coloured bar that is too thin to hit.
const REACH = 12;
const BY_FINGER = "(pointer: coarse), (max-width: 40rem)";
const STEPS = {
  ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: 10, PageDown: -10, End: Infinity, Home: -Infinity,
};

/** `isVeiled(passage)` hides its colour; `choose(passage)` is called when the reader picks one, and `enter()` to go and read it. */
export function timeline({ isVeiled, choose, enter }) {
  let bars = [];
  let picked = false;
  let passages = [];
  let length = 1;
  let current = null;
  const head = h("line.head", { y1: 0, y2: 48 });
  const picture = h("svg", { width: "100%", height: 48, "aria-hidden": "true" });
  const end = h("span");
  const slider = h("div.track", {
    role: "slider", tabindex: 0, "aria-label": t("Timeline"), "aria-valuemin": 0, "aria-valuenow": 0,
    onclick(event) {
      const passage = under(event);
      if (passage) pick(passage);
    },
    onblur: () => (picked = false),
    onpointermove(event) {
      const passage = under(event);
      slider.title = passage ? describe(passage) : "";
    },
    onkeydown(event) {
      if (current && (event.key === "Enter" || (picked && event.key === "Tab" && !event.shiftKey))) {
        event.preventDefault();
        return enter();
      }
      if (!(event.key in STEPS) || event.altKey || !passages.length) return;
      event.preventDefault();
      const next = passages.findIndex((passage) => passage.id === current?.id) + STEPS[event.key];
      pick(passages[Math.max(0, Math.min(passages.length - 1, next))]);
    },
  }, picture);
  const element = h("figure.timeline", slider, h("figcaption.legend", h("span", "0:00"), keys(), end));

  function pick(passage) {
    choose(passage);
    picked = true;
  }

  function under({ clientX: x, clientY: y }) {
    const reach = matchMedia(BY_FINGER).matches ? REACH : 0;
    const [nearest] = bars.flatMap(({ passage, rect, shape }) => {
      if (shape !== "green" && shape !== "orange") return [];
      const { left, right, top, bottom, width } = rect.getBoundingClientRect();
      const [aside, above] = [Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom)];
      const rank = [Math.hypot(aside, above), Number(shape === "green"), Math.abs(left + width / 2 - x)];
      return aside <= reach && width < 2 * REACH ? [{ passage, rank }] : [];
    }).sort((one, other) => one.rank.map((value, at) => value - other.rank[at]).find(Boolean) ?? 0);
    const box = slider.getBoundingClientRect();
    return nearest?.passage ?? passageAt(passages, ((x - box.left) / box.width) * length);
  }

  function describe(passage) {
    return [clock(passage.start), !isVeiled(passage) && passageLabel(passage), passage.claim].filter(Boolean).join(" · ");
  }

  function share(seconds) {
    return `${(100 * seconds) / length}%`;
  }

  function bar(passage) {
    const coloured = isVeiled(passage) ? "veiled" : passage.colour;
    const shape = isCheckable(passage) ? coloured : "aside";
    const [y, height] = SHAPES[shape];
    const width = share(Math.max(passage.end - passage.start, length / 1000));
    const rect = h("rect", { class: [shape, passage.end - passage.start >= length * BROAD && "broad"], x: share(passage.start), width, y, height });
    rect.style.setProperty("--width", width);
    rect.style.setProperty("--middle", share((passage.start + passage.end) / 2));
    return { passage, rect, shape };
  }

  return {
    element,
    draw(report) {
      passages = report.passages;
      length = Math.max(report.video.duration ?? 0, passages.at(-1)?.end ?? 0) || 1;
      element.hidden = !passages.length;
      slider.setAttribute("aria-valuemax", Math.ceil(length));
      bars = passages.map(bar);
      // Both colours are widened alike, but never so far that they fill the line. Orange is drawn on top.
      const [rest, green, orange] = [["aside", "grey", "veiled"], ["green"], ["orange"]].map((shapes) => bars.filter(({ shape }) => shapes.includes(shape)));
      picture.style.setProperty("--fair", `${Math.min(100, 80 / (orange.length + green.length))}%`);
      fill(picture, [...rest, ...green, ...orange].map(({ rect }) => rect), head);
      fill(end, clock(length));
    },
    show(seconds, passage) {
      for (const side of ["x1", "x2"]) head.setAttribute(side, share(seconds));
      // A screen reader would speak on every tick, so the value moves by passages.
      if (passage && passage !== current) {
        slider.setAttribute("aria-valuenow", Math.floor(passage.start));
        slider.setAttribute("aria-valuetext", describe(passage));
      }
      current = passage;
    },
  };
}

function keys() {
  return h("span.keys", COLOURS.map((colour) => chip(colour, colourName(colour))));
}
