// The answer for one claim, and the pieces of it that a passage shows too.

import { h, outsideLink } from "../dom.js";
import { t, tn, told } from "../text.js";
import { historyView } from "./history.js";
import { contextView, nearestView, sourceView } from "./source.js";
import { chip, claimLabel, reasonName, verdictLine } from "./words.js";

/** Everything that is not the one phrase or a source's sentence. `key` keeps it open through a redraw. */
export function detailsView(key, ...children) {
  return h("details.more", { "data-fold": `more-${key}` }, h("summary", { "data-key": `more-${key}` }, t("Details")), children);
}

/** `card` is a fresh check, or a report's passage with the report's `language` and `limits`. `controls(source)` go under each source. */
export function cardView(card, controls = () => null) {
  // A verdict without a receipt has no colour, and so no phrase either.
  const lead = card.colour ? chip(card.colour, claimLabel(card)) : h("b", t("Its sources could not be shown"));
  return h("div.card",
    contextView(card),
    h("p.finding", lead),
    h("p.why", told(card, "explanation")),
    card.sources.map((source) => sourceView(source, card.language, controls(source))),
    nearestView(card.nearest, card.language),
    historyView(card),
    detailsView("card",
      card.check !== "pending" && h("p.why", verdictLine(card)),
      card.limits.map((_, at) => h("p.why", told(card, "limits", at))),
      card.trail.searches.length > 0 && [h("p.why", t("Research trail")), trailList(card.trail)]));
}

export function cardOf(passage, { video, engine }) {
  return { ...passage, language: video.language, limits: engine.limits, messages: { ...passage.messages, limits: engine.messages?.limits } };
}

// Only a page that lost to better ones is linked: the others may be anything, or nothing.
const LINKED_REASONS = ["dissent", "outranked", "duplicate"];

/** What was searched for one claim, and what was set aside. */
export function trailList({ searches, rejected }) {
  const outcomes = { failed: t("Failed"), skipped: t("Skipped") };
  return h("ul",
    searches.map(({ provider, query, outcome, found, ...search }) => h("li",
      h("b", provider === "library" ? t("library") : provider), " ", h("q", { dir: "auto" }, query), " ",
      h("span.small", outcomes[outcome] ?? tn(found, "{n} result", "{n} results"), ". ", told(search, "detail")))),
    rejected.map(({ url, reason, ...rejection }) => h("li",
      t("Set aside:"), " ", outsideLink((rejection.messages?.title ? told(rejection, "title") : rejection.title) || url || t("Untitled"), LINKED_REASONS.includes(reason) ? url : null), " ",
      h("span.small", reasonName(reason), ". ", told(rejection, "detail")))));
}
