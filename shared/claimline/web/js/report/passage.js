// One passage: what was claimed, its label, and the sources behind the label.

import { h } from "../dom.js";
import { address } from "../route.js";
import { clock, t, told } from "../text.js";
import { participation, voting } from "./community.js";
import { nearestView, sourceView } from "./source.js";
import { questionForm } from "./teen.js";
import { chip, isCheckable, passageLabel, verdictLine } from "./words.js";

/** `reading` is the report page's state; see pages/report.js. */
export function passageView(passage, reading) {
  const time = clock(passage.start);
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
  return h("article.passage", { id: passage.id, class: [!checkable && "aside"], onclick },
    seek, h("div", checkable ? claim(passage, reading) : aside(passage)));
}

export function linkTo(passageId, reading) {
  return address({ video: reading.videoId, passage: passageId, teen: reading.teen && "1" });
}

function aside(passage) {
  const words = passage.quote ? h("q", { dir: "auto" }, passage.quote) : passage.summary;
  return [
    h("p.finding", chip("grey", passageLabel(passage))),
    words && h("p.said", words),
    passage.kind !== "none" && [
      passage.question && h("p.question", told(passage.question, "text")),
      h("p.why", told(passage, "explanation")),
    ],
  ];
}

function claim(passage, reading) {
  const words = [
    h("h3.claim", { dir: "auto", lang: reading.report.video.language }, passage.claim),
    passage.resolved?.length > 0 && h("p.said.resolved",
      t("We read {pairs}.", { pairs: passage.resolved.map((each) => t("“{said}” as “{meant}”", each)).join(", ") })),
    passage.quote && passage.quote !== passage.claim && h("p.said",
      passage.rebuttal ? t("Rebutting, the speaker says:") : t("Said:"), " ", h("q", { dir: "auto" }, passage.quote)),
  ];
  if (!reading.teen) {
    const verdict = passage.check !== "pending" && h("span.small", verdictLine(passage));
    return [h("p.finding", chip(passage.colour, passageLabel(passage)), verdict), words, evidence(passage, reading)];
  }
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

function evidence(passage, reading) {
  const { language } = reading.report.video;
  const hoped = {
    green: t("If its proposed sources hold, it will be green."),
    orange: t("If its proposed sources hold, it will be orange."),
  }[passage.provisional];
  const why = passage.check !== "pending" || passage.colour !== "grey" ? told(passage, "explanation") : null;
  return [
    h("p.why", why, " ", hoped),
    passage.repeat_of
      ? h("p.small", h("a", { href: linkTo(passage.repeat_of, reading) }, t("Said before, and counted once")))
      : [passage.sources.map((source) => sourceView(source, language, voting(source, reading))), nearestView(passage.nearest, language)],
    participation(passage, reading, linkTo(passage.id, reading)),
  ];
}
