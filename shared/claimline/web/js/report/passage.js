// One passage: what was claimed, its label, and the sources behind the label.

import { h } from "../dom.js";
import { address } from "../route.js";
import { clock, date, summaryOf, t, told } from "../text.js";
import { detailsView } from "./card.js";
import { participation, voting } from "./community.js";
import { historyView } from "./history.js";
import { contextView, nearestView, sourceView } from "./source.js";
import { questionForm } from "./teen.js";
import { chip, isCheckable, passageLabel, placeOf, verdictLine } from "./words.js";

const PICTURE_SECONDS = 1;

/** `reading` is the report page's state; see pages/report.js. */
export function passageView(passage, reading, silentUntil) {
  const time = placeOf(passage);
  const seek = h("a.time", {
    href: linkTo(passage.id, reading),
    "aria-label": t("Go to {time}", { time }),
    "data-key": `time-${passage.id}`,
  }, time);
  const onclick = (event) => {
    const onText = !event.target.closest("a, button, summary, form") && getSelection().isCollapsed;
    if (event.ctrlKey || event.metaKey || !(onText || event.target === seek)) return;
    event.preventDefault();
    reading.choose(passage, { scroll: false });
  };
  const checkable = isCheckable(passage);
  return h("article.passage", { id: passage.id, tabindex: -1, "data-key": `passage-${passage.id}`, class: [!checkable && "aside"], onclick },
    seek, h("div", checkable ? claim(passage, reading) : aside(passage, reading, silentUntil)));
}

function linkTo(passageId, reading) {
  return address({ video: reading.videoId, passage: passageId, teen: reading.teen && "1" });
}

function speaker(passage) {
  const stay = passage.on_screen;
  const shown = stay?.end > PICTURE_SECONDS
    ? t("Shown on screen from {start} to {end}", { start: clock(stay.start), end: clock(stay.end) })
    : t("Shown on screen");
  return [passage.speaker && h("b.speaker", { dir: "auto" }, passage.speaker), passage.shown && h("span.small", shown)];
}

function frame({ on_screen: stay }, reading) {
  return stay?.frame && h("img.frame", {
    src: `${reading.path}/frames/${encodeURIComponent(stay.frame)}`,
    alt: t("The picture at {time}", { time: clock(stay.time) }),
    loading: "lazy",
    onerror: ({ target }) => target.remove(),
  });
}

function aside(passage, reading, silentUntil) {
  const question = passage.question && told(passage.question, "text");
  const words = passage.quote ? h("q", { dir: "auto" }, passage.quote) : summaryOf(passage);
  return [
    h("p.finding", h("span.label.grey", passageLabel(passage)), speaker(passage), silentUntil && h("span.small", t("Until {time}", { time: clock(silentUntil) }))),
    words && h("p.said", words),
    reading.isVeiled(passage)
      ? questionForm(question, passage.id, (answer) => reading.answer(passage, answer))
      : [passage.kind !== "none" && question && h("p.question", question), historyView(passage)],
    reading.editing?.closingButtons(passage, reading),
  ];
}

function claim(passage, reading) {
  const words = [
    h("h3.claim", { dir: "auto", lang: reading.report.video.language }, passage.claim),
    frame(passage, reading),
    contextView(passage),
    passage.resolved?.length > 0 && h("p.said.resolved",
      t("We read {pairs}.", { pairs: passage.resolved.map((each) => t("“{said}” as “{meant}”", each)).join(", ") })),
  ];
  if (!reading.teen) return [h("p.finding", chip(passage.colour, passageLabel(passage)), challenge(passage), speaker(passage)), words, evidence(passage, reading)];
  words.unshift(speaker(passage));
  words.push(said(passage));
  const question = told(passage.question, "text");
  if (reading.isVeiled(passage)) {
    return [words, questionForm(question, passage.id, (answer) => reading.answer(passage, answer))];
  }
  return [
    words,
    h("p.question", question),
    h("p.said", t("You answered:"), " ", h("q", reading.answers.get(passage.id))),
    h("p.finding.revealed", { tabindex: -1, "data-key": `answer-${passage.id}` }, chip(passage.colour, told(passage.phrase, "text"))),
    evidence(passage, reading),
  ];
}

function challenge(passage) {
  return passage.challenge === "awaiting_review" && h("b.differs", t("Challenged by readers, awaiting review"));
}

function elsewhere(passage, reading) {
  const link = (each) => h("li", h("a", { href: address({ video: each.video_id, passage: each.passage_id }), dir: "auto" }, each.title || t("Untitled video")),
    " ", h("span.small", [clock(each.start), each.speaker].filter(Boolean).join(", ")));
  const others = reading.elsewhere[passage.id];
  return others && h("div.earlier", h("p.small", t("Also claimed in")), h("ul", others.map(link)));
}

function said(passage) {
  return passage.quote && passage.quote !== passage.claim && h("p.said",
    passage.shown ? t("Shown:") : passage.rebuttal ? t("Rebutting, the speaker says:") : t("Said:"), " ", h("q", { dir: "auto" }, passage.quote));
}

function evidence(passage, reading) {
  const { language } = reading.report.video;
  const hoped = {
    green: t("If its proposed sources hold, it will be green."),
    orange: t("If its proposed sources hold, it will be orange."),
  }[passage.provisional];
  const grey = passage.colour === "grey";
  const waits = grey && passage.check === "pending";
  const why = h("p.why", !waits && told(passage, "explanation"), " ", hoped);
  return [
    // A grey has no source's sentence to lead with, so its reason stays in sight.
    (grey || reading.teen) && why,
    passage.repeat_of && h("p.small", h("a", { href: address({ video: reading.videoId, passage: passage.repeat_of }) }, t("Said before, and counted once"))),
    passage.sources.map((source) => sourceView(source, language, !passage.repeat_of && voting(source, reading))),
    nearestView(passage.nearest, language, (at) => reading.editing?.acceptButtons(passage, at, reading)),
    passage.remarks?.map((_, at) => h("p.notice", told(passage, "remarks", at))),
    historyView(passage),
    reading.editing?.closingButtons(passage, reading),
    elsewhere(passage, reading),
    !reading.teen && !waits && detailsView(passage.id, said(passage), !grey && why, h("p.why", verdictLine(passage)),
      passage.reused_from && h("p.why", t("These sources were found on {date}, for the same claim in another video.", { date: date(passage.reused_from) }))),
    participation(passage, reading, linkTo(passage.id, reading)),
  ];
}
