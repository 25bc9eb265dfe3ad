// A source, with its quotation as the hero.

import { facts, h, outsideLink } from "../dom.js";
import { date, languageName, t, told } from "../text.js";
import { chartView } from "./chart.js";
import { stanceName } from "./words.js";

export const CONTEXT_TIER = 3;

/** `language` is the claim's. `controls` go under it: the vote buttons, where it can be voted on. */
export function sourceView(source, language, controls) {
  const { receipt } = source;
  const flags = standing(source);
  const note = ownNote(source);
  const looks = [source.stance, source.state, source.origin];
  looks.push(source.counted && "counted", source.disputed && "disputed", source.tier >= CONTEXT_TIER && "context");
  const figure = h("figure.source", { class: looks },
    flags.length > 0 && h("p.flags", flags.map((flag) => h("span", flag))),
    receipt && quoted(receipt),
    chartView(source.figures),
    h("figcaption",
      h("p", h("b.stance", stanceName(source.stance)), " ", h("b", { dir: "auto" }, publisherName(source)), ", ",
        outsideLink(source.title, receipt?.link ?? source.url)),
      facts(...whereabouts(receipt ?? {}, language), t("Tier {n}", { n: source.tier }), date(source.date), provenance(receipt)),
      note && h("p.small", { dir: "auto" }, note),
      controls));
  if (!source.disputed || source.counted) return figure;
  const summary = t("Disputed by readers: {publisher}", source);
  return h("details.folded", { "data-fold": source.id }, h("summary", summary), figure);
}

/** `controls(at)` go under each. */
export function nearestView(sentences, language, controls) {
  return sentences?.length > 0 && h("div.nearest",
    h("p.small", t("Nearest sentences found. They are not judged to confirm or contradict anything.")),
    sentences.map((each, at) => h("figure", quoted(each), chartView(each.figures),
      h("figcaption", facts([h("bdi", publisherName(each)), ", ", outsideLink(each.title, each.link)], ...whereabouts(each, language), date(each.date)), controls?.(at)))));
}

export function publisherName({ url, publisher }) {
  return url.startsWith("library:") ? t("Your document") : publisher;
}

function quoted(receipt) {
  const quotations = [receipt, ...(receipt.also ?? [])];
  return quotations.map(({ quote }) => h("blockquote", { dir: "auto", lang: receipt.language }, quote));
}

/** The earlier words that a claim leans on, which a reader needs to know what it is about. */
export function contextView({ context }) {
  return context && h("p.said.leans", t("Context:"), " ", h("bdi", context.replaceAll("\n", " · ")));
}

function whereabouts({ figures, file, page, language, trusted, text_kind: kind }, claimLanguage) {
  const [own, claims] = [language, claimLanguage ?? "en"].map((tag) => tag?.split("-")[0].toLowerCase());
  const name = own && own !== claims && languageName(own);
  return [trusted && t("Trusted by you"), file, page && t("Page {n}", { n: page }), kind === "scan" && t("Read from a scan by a machine"), figures && told(figures, "working"), name && t("In {language}", { language: name })];
}

function standing(source) {
  const origin = { creator: t("Linked by the creator"), community: t("Added by a reader"), editor: t("Added by an editor") }[source.origin];
  const who = source.by_owner ? [t("Stance set by the report’s owner")] : [origin, source.by_editor && source.origin !== "editor" && t("Stance set by an editor")];
  return [...who, weight(source), source.disputed && t("Disputed")].filter(Boolean);
}

function weight(source) {
  if (source.withdrawn) return t("Withdrawn by an editor");
  if (source.state === "proposed") return t("Proposed, not checked");
  if (source.tier >= CONTEXT_TIER) return t("Context only");
  return !source.counted && t("Not counted");
}

function provenance(receipt) {
  if (!receipt) return t("The link is a search for this title");
  const when = { date: date(receipt.retrieved_at) };
  const words = {
    given: t("Found in the text that you gave"),
    excerpt: t("Found in a search excerpt on {date}", when),
  }[receipt.text_kind] ?? t("Found in the page on {date}", when);
  return h("span", { title: `SHA-256 ${receipt.sha256}` }, words);
}

/** In older reports a note says the quotation again; only what follows it is news. */
function ownNote(source) {
  const pieces = source.receipt ? source.note.split(source.receipt.quote.trim().replace(/\s+/g, " ")) : [];
  return told(pieces.length > 1 ? { note: pieces.at(-1).trim() } : source, "note");
}

/** For the reader who has just added it. */
export function thanks(source, passage = {}) {
  if (passage.withdrawn && source.tier < CONTEXT_TIER) {
    return t("Thank you. It is shown now. An editor has withdrawn this colour, so votes alone cannot give one: once other readers vote for your source, it goes to a moderator.");
  }
  return source.tier >= CONTEXT_TIER
    ? t("Thank you. It is shown as context. A source of this tier never gives a colour, whatever its votes.")
    : t("Thank you. It is shown now, and counts once other readers vote for it.");
}
