// What is different since a draft's last version.

import { h } from "../dom.js";
import { address } from "../route.js";
import { t } from "../text.js";
import { chip, passageLabel, placeOf } from "./words.js";

export function changesView({ changes, since, passages, video, status }) {
  if (!changes) return null;
  const listed = new Set(Object.values(changes).flat());
  const isEdited = ({ was, claim }) => was && was.claim !== claim;
  const row = (passage) => h("li",
    h("a", { href: address({ video: video.id, passage: passage.id }) }, placeOf(passage)), " ", chip(passage.colour, passageLabel(passage)), " ",
    h("bdi", passage.claim), isEdited(passage) && h("p.small", t("It was:"), " ", h("q", { dir: "auto" }, passage.was.claim)));
  const rows = (ids) => passages.filter(({ id }) => ids.includes(id)).map(row);
  const groups = [
    [t("Fixed"), rows(changes.fixed)],
    [t("New"), rows(changes.new)],
    [t("Changed colour"), rows(changes.changed)],
    [t("Still open"), rows(changes.still_open)],
    [t("Reworded, and still backed"), passages.filter((each) => isEdited(each) && each.colour === "green" && !listed.has(each.id)).map(row)],
    [t("Removed"), since.removed.map(({ claim }) => h("li", h("bdi", claim)))],
  ].filter(([, items]) => items.length);
  return h("section.changes", h("h2", t("Since the last version")),
    groups.map(([title, items]) => h("div", h("h3", title), h("ul", items))),
    !groups.length && status === "complete" && h("p", t("No claim has changed.")));
}
