// What was searched for one claim, and what was set aside.

import { h, outsideLink } from "../dom.js";
import { t, tn, told } from "../text.js";
import { reasonName } from "./words.js";

// Only a page that lost to better ones is linked: the others may be anything, or nothing.
const LINKED_REASONS = ["dissent", "outranked", "duplicate"];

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
