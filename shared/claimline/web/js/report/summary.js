// What a report opens on: its totals, then what is wrong or open. method/scoring/tally.py is its twin.

import { h } from "../dom.js";
import { address } from "../route.js";
import { t, tn } from "../text.js";
import { publisherName } from "./source.js";
import { isCheckable, isOpen, placeOf } from "./words.js";

const LISTED = 5;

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
