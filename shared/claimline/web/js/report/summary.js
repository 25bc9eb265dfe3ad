// What a report opens on: its totals, what is wrong or open, and its score. method/scoring/tally.py counts alike.

import { h } from "../dom.js";
import { address } from "../route.js";
import { percent, t, tn } from "../text.js";
import { contextView, publisherName } from "./source.js";
import { isCheckable, isOpen, placeOf } from "./words.js";

const LISTED = 3;

export function totalsView({ report, videoId }) {
  const said = report.passages.filter(isCheckable);
  const claims = said.filter((each) => !each.repeat_of);
  const [contradicted, disputed] = [true, false].map((wanted) =>
    claims.filter(({ colour, label }) => colour === "orange" && (label === "contradicted") === wanted));
  const open = claims.filter(isOpen);
  const signed = claims.filter((each) => each.signed_off).length;
  const repeats = said.length - claims.length;
  const value = [
    tn(contradicted.length, "{n} contradicted", "{n} contradicted"),
    disputed.length && tn(disputed.length, "{n} disputed", "{n} disputed"),
    tn(open.length, "{n} open", "{n} open"),
    signed && tn(signed, "{n} signed off", "{n} signed off"),
    tn(claims.filter(({ colour }) => colour === "green").length, "{n} backed", "{n} backed"),
  ].filter(Boolean).join(", ");

  function row(passage) {
    const against = passage.colour === "orange" && passage.sources.find(({ counted, stance }) => counted && stance !== "supports");
    return h("li", h("a.time", { href: address({ video: videoId, passage: passage.id }) }, placeOf(passage)), " ", h("bdi", passage.claim),
      contextView(passage),
      against && h("p.small", h("bdi", publisherName(against)), " ",
        h("q", { dir: "auto" }, [against.receipt, ...(against.receipt.also ?? [])].map(({ quote }) => quote).join(" […] "))));
  }

  const fold = (key, title, open, ...children) => h("details", { open, "data-fold": key }, h("summary", title), children);
  const group = (key, title, passages, open) => passages.length > 0 && fold(key, `${title} (${passages.length})`, open,
    h("ul", passages.slice(0, LISTED).map(row)),
    passages.length > LISTED && fold(`${key}-rest`, t("Show more"), false, h("ul", passages.slice(LISTED).map(row))));
  return [
    h("h2", t("{name}: {value}", { name: tn(claims.length, "{n} claim", "{n} claims"), value })),
    repeats > 0 && h("p.small", tn(repeats, "Plus {n} repeat, counted once.", "Plus {n} repeats, counted once.")),
    group("contradicted", t("Contradicted"), contradicted, true),
    group("disputed", t("Disputed"), disputed, true),
    group("open", t("Open"), open, contradicted.length + disputed.length === 0),
  ];
}

/** The score, never without its arithmetic, contradiction figure and coverage. */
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
