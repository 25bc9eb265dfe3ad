// What is different since a draft's last version.

import { act, isSignedIn } from "../account.js";
import { button, h } from "../dom.js";
import { address } from "../route.js";
import { t } from "../text.js";
import { chip, passageLabel, placeOf } from "./words.js";

export function changesView({ changes, since, passages, video, status }, { asked = false } = {}) {
  if (!changes) return null;
  const listed = new Set(Object.values(changes).flat());
  const isEdited = ({ was, claim }) => was && was.claim !== claim;
  const row = (passage) => h("li",
    h("a", { href: address({ video: video.id, passage: passage.id }) }, placeOf(passage)), " ", chip(passage.colour, passageLabel(passage)), " ",
    h("bdi", passage.claim), passage.was?.claim && isEdited(passage) ? h("p.small", t("It was:"), " ", h("q", { dir: "auto" }, passage.was.claim)) : null);
  const rows = (ids) => passages.filter(({ id }) => ids.includes(id)).map(row);
  const groups = [
    [t("Fixed"), rows(changes.fixed)],
    [t("New"), rows(changes.new)],
    [t("Changed colour"), rows(changes.changed)],
    [t("Still open"), rows(changes.still_open)],
    [t("Reworded, and still backed"), passages.filter((each) => isEdited(each) && each.colour === "green" && !listed.has(each.id)).map(row)],
    [t("Removed"), since.removed.map(({ claim }) => h("li", h("bdi", claim)))],
  ].filter(([, items]) => items.length);
  // Reading carries no token, so the owner's copy is fetched only when they ask for it.
  const showCut = async () => {
    const own = await act("GET", `/v1/me/analyses/${encodeURIComponent(video.id)}`);
    // The page keeps this element when it is drawn again.
    section.replaceChildren(...changesView(own, { asked: true }).childNodes);
  };
  const section = h("section.changes", h("h2", t("Since the last version")),
    groups.map(([title, items]) => h("div", h("h3", title), h("ul", items))),
    since.withheld && h("p.small", asked ? t("The last version was deleted, and its words with it.") : t("Only the draft’s owner sees what was cut from it."), " ",
      !asked && isSignedIn() && button(t("Show what was cut"), showCut, { class: ["plain"] })),
    !groups.length && !since.withheld && status === "complete" && h("p", t("No claim has changed.")));
  return section;
}
