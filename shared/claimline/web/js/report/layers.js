// The layers beside "Verified", the risk and the research trail. Each takes the page's `reading`.

import { button, facts, h } from "../dom.js";
import { clock, number, percent, summaryOf, t, tn, told } from "../text.js";
import { trailList } from "./card.js";
import { axisName, shownBand, kindName, signalName } from "./words.js";

const AXES = ["harm", "factuality", "persuasion", "context"];

function layer(title, lede, ...children) {
  return h("section.layer", h("h2", title), h("p.lede", lede), children);
}

function seekButton(seconds, reading) {
  const time = clock(seconds);
  return button(time, () => reading.seek(seconds), { class: ["time", "plain"], "aria-label": t("Go to {time}", { time }) });
}

function row(seconds, reading, ...children) {
  return h("div.row", seekButton(seconds, reading), h("div", children));
}

function orEmpty(items, message) {
  return items.length ? items : h("p.empty", message);
}

export function claimedLayer(reading) {
  const strengths = { hedged: t("Hedged"), emphatic: t("Emphatic") };
  const rows = reading.report.passages.filter((passage) => passage.kind !== "none").map((passage) =>
    row(passage.start, reading,
      h("p", { dir: "auto" }, passage.claim || passage.quote || summaryOf(passage)),
      facts(kindName(passage.kind), passage.speaker, strengths[passage.strength], passage.rebuttal && t("A rebuttal"),
        passage.repeat_of && t("Said before"), passage.timing === "model" && t("Time and words are the model’s"))));
  return layer(t("Claimed"), t("What the speaker asserts, before any source is consulted."), orEmpty(rows, t("Nothing was claimed.")));
}

export function observedLayer(reading) {
  const { by_model: byModel, frames, scenes, segments, timing } = reading.observed ?? reading.report.observed;
  const lede = byModel ? t("The model’s own account of what it heard and saw. No frames were kept.") : t("What was heard and seen.");
  const scene = ({ start, end, description }) =>
    row(start, reading, h("p", { dir: "auto" }, description || t("Until {time}", { time: clock(end) })));
  return layer(t("Observed"), lede,
    frames.length > 0 && h("div.frames", frames.map((frame) => frameView(frame, reading))),
    scenes.length > 0 && h("details", h("summary", t("Scenes")), scenes.map(scene)),
    timing === null && h("p.empty", t("There was no transcript.")),
    timing !== null && !reading.observed && h("p.empty", t("The transcript could not be loaded.")),
    segments.length > 0 && h("details", { open: true },
      h("summary", timing === "estimated" ? t("Transcript (times are estimated)") : t("Transcript")),
      segments.map((segment) => segmentView(segment, reading))));
}

function frameView(frame, reading) {
  const picture = h("img", {
    src: `${reading.path}/frames/${encodeURIComponent(frame.sha256)}`,
    alt: t("The picture at {time}", { time: clock(frame.time) }),
    loading: "lazy",
    onerror: () => picture.replaceWith(h("p.empty", t("This frame is not at hand."))),
  });
  return h("figure", picture,
    h("figcaption", facts(seekButton(frame.time, reading), frame.reason === "scene" ? t("New scene") : t("At a claim"))));
}

function segmentView({ start, text, confidence, doubtful }, reading) {
  const rated = confidence !== null && !reading.teen;
  return row(start, reading, h("p", { dir: "auto" }, text),
    (rated || doubtful.length > 0) && facts(
      rated && t("Confidence {figure}", { figure: percent(100 * confidence) }),
      doubtful.length > 0 && t("Doubtfully heard: {words}", { words: doubtful.join(", ") })));
}

export function persuasionLayer(reading) {
  const { signals, engine } = reading.report;
  const rows = signals.map((signal) => row(signal.start, reading,
    h("p", h("b", signalName(signal.kind))),
    h("p.excerpt", { dir: "auto" }, signal.spoken ? h("q", signal.excerpt) : signal.excerpt),
    signal.note && h("p.small", told(signal, "note")),
    signal.question && h("p.question", told(signal.question, "text"))));
  return layer(t("Persuasion signals"), t("How it is said. A signal is not evidence that anything is false."),
    orEmpty(rows, engine.signals.length ? t("None were found.") : t("This engine did not look for any.")));
}

export function contradictedCount(risk) {
  return tn(risk.contradicted, "{n} contradicted claim", "{n} contradicted claims");
}

export function riskLayer(reading) {
  const { risk } = reading.report;
  return layer(t("Risk"), t("The weighted mean of the parts that were assessed. Code adds up each part from the findings under it."),
    h("div.band", h("b", shownBand(reading.report)), facts(risk.score !== null && t("{n} of 100", { n: risk.score }), contradictedCount(risk))),
    AXES.map((axis) => riskPart(axis, reading)));
}

function riskPart(axis, reading) {
  const { risk } = reading.report;
  const figure = risk[axis];
  const weight = reading.riskWeights?.[axis];
  const item = (each) =>
    row(each.start, reading, h("p", each.passage_id ? told(each, "text") : h("q", each.text), " ", h("span.small", `+${number(each.points)}`)));
  return h("div.part",
    h("h3", axisName(axis), " ", weight && h("span.small", t("weight {figure}", { figure: percent(weight) })), " ",
      h("span.points", figure === null ? t("Not assessed") : String(figure))),
    figure !== null && h("svg.gauge", { width: "100%", height: 4, "aria-hidden": "true" }, h("rect", { width: `${figure}%`, height: 4 })),
    h("p.small", told(risk, "rubric", axis)),
    risk.items.filter((each) => each.axis === axis).map(item));
}

export function trailLayer(reading) {
  const searched = ({ claim, repeat_of: repeat, trail }) => claim && !repeat && trail.searches.length + trail.rejected.length > 0;
  const claims = reading.report.passages.filter(searched);
  const folds = claims.filter((passage) => !reading.isVeiled(passage)).map(({ start, claim, trail }) =>
    h("details.trail", h("summary", h("span.time", clock(start)), " ", h("bdi", claim)), trailList(trail)));
  return layer(t("Research trail"), t("What was searched, and why each candidate was set aside."), folds,
    folds.length < claims.length && h("p.empty", t("A claim’s trail is shown once you have answered its question.")),
    !claims.length && h("p.empty", t("Nothing was searched.")));
}
