// What stands above and below a report: its title, its corrections and the uncertainty note.

import { button, facts, h, outsideLink } from "../dom.js";
import { address, go } from "../route.js";
import { clock, date, t, told } from "../text.js";
import { appeal } from "./community.js";
import { correctionView } from "./history.js";

export function titleOf(report) {
  return report.video.title.trim() || t("Untitled video");
}

export function headingView(report) {
  const { video } = report;
  return [
    h("h1", { dir: "auto" }, titleOf(report)),
    facts(video.channel, video.published && t("Published {date}", { date: date(video.published) }),
      video.as_of && t("Judged as of {date}", { date: date(video.as_of) }),
      !video.still && video.duration && t("Length {time}", { time: clock(video.duration) }),
      t("Checked {date}", { date: date(report.analysed_at) }),
      video.url && outsideLink(t("Watch the video"), video.url),
      report.passages.some(({ line }) => line) && h("a", { href: address({ since: video.id }) }, t("Check a new version"))),
    report.out_of_date && h("p.notice", t("The video has changed since this analysis, so times may be off.")),
    report.unread && h("p.notice", t("Part of this was not read, and so not checked."), report.unread.map((_, at) => [" ", told(report, "unread", at)])),
  ];
}

export function endingView(reading) {
  const { report } = reading;
  const { engine, corrections, video } = report;
  const veiled = new Set(report.passages.filter(reading.isVeiled).map(({ id }) => id));
  const listed = corrections.filter((each) => !veiled.has(each.passage_id));
  return [
    listed.length > 0 && h("section.layer", h("h2", t("Corrections")),
      h("ul", listed.map((each) => h("li", correctionView(each, address({ video: reading.videoId, passage: each.passage_id })))))),
    h("div.tools",
      button(t("Appeal against the whole report"), () => appeal(reading), { class: ["plain"] }),
      button(t("Report abuse"), () => appeal(reading, null, { abuse: true }), { class: ["plain"] }),
      reading.moderator && button(t("Take the report down"), async () => (await import("../moderation/switches.js")).takeDown(reading.videoId, reading.refresh), { class: ["plain"] }),
      video.youtube_id && button(t("Analyse it again"), () => go({ url: video.url, again: "1" }), { class: ["plain"] })),
    h("section.uncertainty",
      h("h2", t("What this report cannot tell you")),
      h("p.small", corrections.some((each) => each.stands ?? true)
        ? t("Made automatically by Claimline, and corrected by an editor where marked.")
        : t("Made automatically by Claimline, without an editor’s review."), " ",
        t("Method {version}; engine {name} ({model}).", { version: report.method_version, ...engine })),
      h("ul", report.uncertainty.map((_, at) => h("li", told(report, "uncertainty", at))))),
  ];
}
