// What lies around a claim: fact-checks published before, and what an editor has changed.

import { h, outsideLink } from "../dom.js";
import { clock, date, t, told } from "../text.js";
import { publisherName } from "./source.js";

/** For a passage or a card. */
export function historyView({ checked_before: earlier = [], corrections = [] }) {
  return [
    earlier.length > 0 && h("div.earlier",
      h("p.small", t("Checked before. Each is its publisher’s finding, on that wording and date.")),
      earlier.map(earlierCheck)),
    corrections.map(correctionMark),
  ];
}

function correctionMark(each) {
  const when = { date: date(each.at) };
  const undoing = ["undo", "source_restored"].includes(each.kind);
  const made = each.kind === "sign_off" ? t("Signed off on {date}.", when) : t("Corrected on {date}.", when);
  return h("p.corrected", { class: [(each.undone || undoing) && "undone"] },
    h("b", undoing ? t("Undone on {date}.", when) : made), " ", wording(each));
}

function wording(correction) {
  const words = h("bdi", told(correction, "text"));
  return correction.undone ? [h("b", t("[Since undone]")), " ", h("s", words)] : words;
}

function earlierCheck(check) {
  const said = { ...check, publisher: publisherName(check) };
  const finding = check.rating ? t("{publisher} rated “{claim}”: {rating}", said) : t("{publisher} checked “{claim}”", said);
  return h("p", outsideLink(finding, check.url), check.date && ` (${date(check.date)})`, " ",
    check.differs && h("b.differs", t("Differs: another figure, or the opposite")));
}

/** For a list that stands apart from the passages. `href` leads to its passage. */
export function correctionView(correction, href) {
  const { at, start, claim } = correction;
  const about = [Number.isFinite(start) && [h("span.time", clock(start)), " "], claim ? h("q", { dir: "auto" }, claim) : t("The report as a whole")];
  return [h("p", h("a", { href }, about)), h("p", h("span.small", date(at)), " ", wording(correction))];
}
