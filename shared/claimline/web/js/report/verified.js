// The list of passages. A new report redraws only those that changed, so reading is not disturbed.

import { fill, h, keepingFocus } from "../dom.js";
import { amend } from "../route.js";
import { t, tn } from "../text.js";
import { voting } from "./community.js";
import { passageView } from "./passage.js";
import { sourceView } from "./source.js";
import { COLOURS, chip, colourName, isCheckable } from "./words.js";

export function verifiedLayer(reading) {
  let drawn = new Map();
  let rowOf = new Map();
  let wanted = "all";
  const list = h("div.passages");
  const empty = h("p.empty");
  const leftOut = h("p.notice.on-paper");
  const unplaced = h("div");
  const counts = Object.fromEntries(["all", ...COLOURS].map((colour) => [colour, h("span.count")]));
  const filters = h("fieldset.filters", { hidden: reading.teen, onchange: ({ target }) => filter(target.value) },
    h("legend.unseen", t("Show")),
    Object.entries(counts).map(([colour, count]) => h("label",
      h("input.unseen", { type: "radio", name: "colour", value: colour, checked: colour === wanted }),
      colour === "all" ? t("All") : chip(colour, colourName(colour)), " ", count)));
  filters.addEventListener("change", keepInAddress);

  function keepInAddress() {
    amend({ show: wanted !== "all" && wanted });
  }

  function matches(passage, colour) {
    return colour === "all" || (isCheckable(passage) && passage.colour === colour);
  }

  /** Claims, as the totals count them, and then their repeats. */
  function counted(colour) {
    const said = reading.report.passages.filter((passage) => isCheckable(passage) && matches(passage, colour));
    const repeats = said.filter((passage) => passage.repeat_of).length;
    return [String(said.length - repeats), repeats > 0 && ` + ${tn(repeats, "{n} repeat", "{n} repeats")}`];
  }

  function filter(colour) {
    const rows = [...drawn.values()];
    wanted = colour;
    filters.querySelector(`[value=${colour}]`).checked = true;
    for (const { passage, element } of rows) element.hidden = !matches(passage, colour);
    const shown = rows.filter(({ element }) => !element.hidden).length;
    empty.hidden = shown > 0;
    leftOut.hidden = shown === rows.length;
    fill(leftOut, !leftOut.hidden && t("Only the passages marked “{colour}” are printed: {shown} of {all}.", { colour: colourName(colour), shown, all: rows.length }));
    for (const [each, count] of Object.entries(counts)) fill(count, counted(each));
    if (rows.length) fill(empty, t("No passage has this colour."));
    else fill(empty, reading.report.status === "failed" ? t("There are no passages.") : t("Passages will appear here as they are found."));
  }

  function redrawn([passage, ...more]) {
    const until = more.at(-1)?.end;
    const own = [until, reading.isVeiled(passage), reading.moderator, reading.owner, reading.elsewhere[passage.id], passage.sources.map((source) => reading.votes.get(source.id))];
    const state = JSON.stringify([passage, own]);
    const old = drawn.get(passage.id);
    if (old?.state === state) return old;
    const element = passageView(passage, reading, until);
    if (old) replace(old.element, element);
    return { state, element, passage };
  }

  function draw() {
    const { passages, unplaced_sources: strays, video } = reading.report;
    const rows = inRows(passages);
    rowOf = new Map(rows.flatMap((row) => row.map(({ id }) => [id, row[0].id])));
    keepingFocus(list, () => {
      const sameCut = rows.length === drawn.size && rows.every(([{ id }]) => drawn.has(id));
      drawn = new Map(rows.map((row) => [row[0].id, redrawn(row)]));
      if (!sameCut) fill(list, [...drawn.values()].map(({ element }) => element));
    });
    fill(unplaced, strays.length > 0 && [h("h3", t("Readers’ sources that fit no passage")), strays.map((each) => sourceView(each, video.language, voting(each, reading)))]);
    filter(wanted);
  }

  return {
    element: h("section.layer", h("h2.unseen", t("Verified")), filters, leftOut, list, empty, unplaced),
    draw,
    elementOf: (passage) => drawn.get(rowOf.get(passage?.id))?.element,
    show(colour) {
      filter(COLOURS.includes(colour) && !reading.teen ? colour : wanted);
      keepInAddress();
    },
    unfilter(passage) {
      if (matches(passage, wanted)) return;
      filter("all");
      keepInAddress();
    },
  };
}

/** A row is one passage, or a whole silence, however an engine has cut that up. */
function inRows(passages) {
  const isSilent = (passage) => passage && !passage.quote && !passage.claim && !passage.corrections?.length;
  const rows = [];
  for (const passage of passages) {
    const first = rows.at(-1)?.[0];
    if (isSilent(first) && isSilent(passage) && (!passage.summary || passage.summary === first.summary)) rows.at(-1).push(passage);
    else rows.push([passage]);
  }
  return rows;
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
