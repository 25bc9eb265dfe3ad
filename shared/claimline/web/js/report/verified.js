// The list of passages. A new report redraws only those that changed, so reading is not disturbed.

import { fill, h, keepingFocus } from "../dom.js";
import { t } from "../text.js";
import { voting } from "./community.js";
import { passageView } from "./passage.js";
import { sourceView } from "./source.js";
import { COLOURS, chip, colourName, isCheckable } from "./words.js";

export function verifiedLayer(reading) {
  let drawn = new Map();
  let wanted = "all";
  let speaker = "";
  const list = h("div.passages");
  const people = h("div");
  const empty = h("p.empty");
  const leftOut = h("p.notice.on-paper");
  const unplaced = h("div");
  const counts = Object.fromEntries(["all", ...COLOURS].map((colour) => [colour, h("span.count")]));
  const filters = h("fieldset.filters", { hidden: reading.teen, onchange: ({ target }) => filter(target.value) },
    h("legend.unseen", t("Show")),
    Object.entries(counts).map(([colour, count]) => h("label",
      h("input.unseen", { type: "radio", name: "colour", value: colour, checked: colour === wanted }),
      colour === "all" ? t("All") : chip(colour, colourName(colour)), " ", count)));

  function matches(passage, colour) {
    if (speaker && passage.speaker !== speaker) return false;
    return colour === "all" || (isCheckable(passage) && passage.colour === colour);
  }

  function drawSpeakers() {
    const names = [...new Set(reading.report.passages.map((passage) => passage.speaker).filter(Boolean))];
    if (!names.includes(speaker)) speaker = "";
    const onchange = ({ target }) => {
      speaker = target.value;
      filter(wanted);
    };
    const option = (name) => h("option", { value: name, selected: name === speaker }, name || t("Everyone"));
    keepingFocus(people, () => fill(people, names.length > 0 && h("label.who", h("span", t("Speaker")),
      h("select", { onchange, "data-key": "speaker" }, ["", ...names].map(option)))));
  }

  function filter(colour) {
    const { passages, status } = reading.report;
    wanted = colour;
    filters.querySelector(`[value=${colour}]`).checked = true;
    for (const passage of passages) drawn.get(passage.id).element.hidden = !matches(passage, colour);
    const shown = passages.filter((passage) => matches(passage, colour)).length;
    empty.hidden = shown > 0;
    leftOut.hidden = shown === passages.length;
    const marked = [colourName(colour), speaker].filter(Boolean).join(", ");
    fill(leftOut, !leftOut.hidden && t("Only the passages marked “{colour}” are printed: {shown} of {all}.", { colour: marked, shown, all: passages.length }));
    for (const [each, count] of Object.entries(counts)) fill(count, String(passages.filter((passage) => matches(passage, each)).length));
    if (passages.length) fill(empty, t("No passage has this colour."));
    else fill(empty, status === "failed" ? t("There are no passages.") : t("Passages will appear here as they are found."));
  }

  function redrawn(passage) {
    const own = [reading.isVeiled(passage), reading.moderator, reading.elsewhere[passage.id], passage.sources.map((source) => reading.votes.get(source.id))];
    const state = JSON.stringify([passage, own]);
    const old = drawn.get(passage.id);
    if (old?.state === state) return old;
    const element = passageView(passage, reading);
    if (old) replace(old.element, element);
    return { state, element };
  }

  function draw() {
    const { passages, unplaced_sources: strays, video } = reading.report;
    keepingFocus(list, () => {
      const sameCut = passages.length === drawn.size && passages.every((passage) => drawn.has(passage.id));
      drawn = new Map(passages.map((passage) => [passage.id, redrawn(passage)]));
      if (!sameCut) fill(list, [...drawn.values()].map(({ element }) => element));
    });
    drawSpeakers();
    fill(unplaced, strays.length > 0 && [h("h3", t("Readers’ sources that fit no passage")), strays.map((each) => sourceView(each, video.language, voting(each, reading)))]);
    filter(wanted);
  }

  return {
    element: h("section.layer", h("h2.unseen", t("Verified")), filters, people, leftOut, list, empty, unplaced),
    draw,
    elementOf: (passage) => drawn.get(passage?.id)?.element,
    unfilter(passage) {
      if (matches(passage, wanted)) return;
      speaker = "";
      drawSpeakers();
      filter("all");
    },
  };
}

/** Keeps what the reader did to the old element: unfolded sources, and an answer half typed. */
function replace(old, fresh) {
  for (const { dataset } of old.querySelectorAll("details[open]")) {
    fresh.querySelector(`[data-fold="${CSS.escape(dataset.fold)}"]`)?.setAttribute("open", "");
  }
  const [before, after] = [old, fresh].map((element) => element.querySelector(".ask input"));
  if (before && after) after.value = before.value;
  fresh.ariaCurrent = old.ariaCurrent;
  old.replaceWith(fresh);
}
