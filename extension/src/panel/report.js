// A report beside its video: the claims of the moment, their cards, and a list that follows the playback.

import { server } from "../js/account.js";
import { button, fill, h, keepingFocus, outsideLink } from "../js/dom.js";
import { cardOf, cardView } from "../js/report/card.js";
import { loadVotes, voting } from "../js/report/community.js";
import { claimsAt, isCheckable, passageAt } from "../js/report/nearby.js";
import { suggest } from "../js/report/sending.js";
import { chip, passageLabel } from "../js/report/words.js";
import { address } from "../js/route.js";
import { clock, t } from "../js/text.js";
import { marksOf } from "../marks.js";
import { claimList } from "./moment.js";
import { page } from "./page.js";

export function reportView(reading, seen, element) {
  const answer = h("section.stack", { tabindex: -1 });
  const list = h("div.claims.whole");
  let chosenId = null;
  let time = seen.at;

  function choose(passage) {
    chosenId = passage?.id;
    drawAnswer();
    answer.focus();
  }

  function drawAnswer() {
    const { report } = reading;
    const passage = report.passages.find(({ id }) => id === chosenId);
    keepingFocus(answer, () => fill(answer, passage
      ? [
        h("h2.claim", { dir: "auto" }, passage.claim),
        cardView(cardOf(passage, report), (source) => voting(source, reading)),
        h("div.actions", button(t("Check another claim"), () => choose(null)), button(t("Suggest a source"), () => suggest(passage, reading))),
      ]
      : claimList(claimsAt(report.passages, time), time, choose)));
  }

  function row(passage) {
    const seek = () => {
      page("seek", passage.start);
      choose(passage);
    };
    const words = h("span", chip(passage.colour, passageLabel(passage)), h("bdi", passage.claim));
    return button([h("span.time", clock(passage.start)), words], seek, { "data-key": passage.id });
  }

  function followPlayback() {
    const now = passageAt(reading.report.passages.filter(isCheckable), time);
    const current = now && list.querySelector(`[data-key="${CSS.escape(now.id)}"]`);
    if (current?.ariaCurrent) return;
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!current) return;
    current.ariaCurrent = "true";
    // Only the list moves, and not while the viewer is in it.
    if (!list.matches(":hover")) list.scrollTop = current.offsetTop - list.clientHeight / 3;
  }

  addEventListener("time", ({ detail }) => {
    time = detail;
    followPlayback();
  }, { signal: reading.signal });
  reading.redraw = drawAnswer;
  fill(element, answer, h("section.stack",
    h("h2", t("Every claim")), list,
    h("p.small", t("A grey claim may still be true."), " ",
      outsideLink(t("The whole report, and what it cannot tell you"), server + address({ video: reading.videoId })))));
  loadVotes(reading);
  return {
    draw() {
      const claims = reading.report.passages.filter(isCheckable);
      page("drawMarks", marksOf(claims, seen.duration ?? reading.report.video.duration));
      drawAnswer();
      keepingFocus(list, () => fill(list, claims.map(row)));
      followPlayback();
    },
  };
}
