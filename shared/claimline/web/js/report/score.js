// The score, never without its arithmetic, contradiction figure and coverage.

import { h } from "../dom.js";
import { percent, t, tn } from "../text.js";

export function scoreView(score) {
  const { coloured, checkable, expected } = score;
  return h("dl.score",
    cell(t("Evidence score"), figure(score.evidence), arithmetic(score),
      score.provisional !== score.evidence &&
        t("Provisional: {figure}, if the unchecked sources hold", { figure: figure(score.provisional) })),
    cell(t("Contradiction"), figure(score.contradiction),
      expected > 0 && t("{n} contradicting or qualifying ÷ {expected} expected", { n: score.contradicting, expected })),
    cell(t("Coverage"), t("{coloured} of {checkable}", { coloured, checkable }), t("checkable claims have a colour")));
}

function cell(name, value, ...notes) {
  return h("div", h("dt", name), h("dd.figure", value), notes.filter(Boolean).map((note) => h("dd", note)));
}

function figure(value) {
  return value === null ? t("None") : percent(value);
}

function arithmetic({ evidence, supporting, expected, coloured }) {
  if (evidence === null) return t("No passage has a colour, so there is no score.");
  return t("{sources} ÷ {expected} expected ({each} × {passages})", {
    sources: tn(supporting, "{n} supporting source", "{n} supporting sources"),
    passages: tn(coloured, "{n} coloured passage", "{n} coloured passages"),
    each: expected / coloured,
    expected,
  });
}

/** In order of first speaking, and never without how many of their claims could be checked. */
export function speakersView({ speakers = [], passages, score }) {
  const spoken = new Set(passages.filter((each) => each.claim && each.speaker).map((each) => each.repeat_of ?? each.id)).size;
  const shared = speakers.reduce((sum, each) => sum + each.checkable, 0) - spoken;
  const unnamed = score.checkable - spoken;
  const figures = (each) => (each.checkable
    ? `${tn(each.checkable, "{coloured} of {n} claim coloured", "{coloured} of {n} claims coloured", each)} (${t("{green} backed, {orange} challenged, {grey} unsettled", each)})`
    : t("No claim"));
  return speakers.length > 0 && [
    h("ul.speakers", { "aria-label": t("Speakers") }, speakers.map((each) => h("li", h("b", { dir: "auto" }, each.name), " ", h("span.small", figures(each))))),
    shared > 0 && h("p.small", t("Repeats of another speaker’s claim, counted for both: {n}.", { n: shared })),
    unnamed > 0 && h("p.small", t("Claims with no named speaker: {n}.", { n: unnamed })),
  ];
}
