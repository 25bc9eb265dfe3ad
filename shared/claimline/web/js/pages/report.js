// The report page. `reading` is the state that its parts share.

import { button, fill, h } from "../dom.js";
import { loadVotes } from "../report/community.js";
import { offerExports } from "../report/exports.js";
import { follow } from "../report/follow.js";
import { endingView, headingView, stateView, titleOf } from "../report/heading.js";
import { contradictedCount } from "../report/layers.js";
import { checkMoment } from "../report/moment.js";
import { player } from "../report/player.js";
import { scoreView } from "../report/score.js";
import { tabs } from "../report/tabs.js";
import { summaryView } from "../report/teen.js";
import { passageAt, timeline } from "../report/timeline.js";
import { verifiedLayer } from "../report/verified.js";
import { shownBand, isCheckable } from "../report/words.js";
import { address, amend, here } from "../route.js";
import { recall } from "../stored.js";
import { t } from "../text.js";

// Teen mode's answers, by passage. They outlive a change of language, and not the tab.
const answers = new Map();

export async function reportPage(place, signal) {
  const teen = Boolean(recall("teen"));
  const path = `/v1/videos/${encodeURIComponent(place.video)}`;
  const reading = { videoId: place.video, path, teen, signal, answers, votes: new Map(), report: null };
  const state = h("div", { role: "status" });
  const element = h("div", h("div.sheet.page.stack", h("h1", t("Report")), state));
  let view = null;
  let stateText = "";

  function onNews(news) {
    const latest = h("div", stateView(news));
    // A status that is written again is read out again.
    if (latest.outerHTML !== stateText) fill(state, latest);
    stateText = latest.outerHTML;
    if (!news.report || news.report === reading.report) return;
    if (news.report.version !== reading.report?.version) reading.observed = null;
    reading.report = news.report;
    if (view) return view.draw();
    view = reportView(reading, state);
    fill(element, view.element);
    if (element.isConnected) {
      document.title = `${titleOf(reading.report)} · Claimline`;
      view.moveTo(here());
    }
  }

  const following = follow(teen ? `${path}/teen` : path, place.analysis, onNews, signal);
  reading.expectChange = following.expectChange;
  await following.first;
  return {
    element,
    title: view ? titleOf(reading.report) : t("Report"),
    moveTo(next) {
      if (next.video === place.video) view?.moveTo(next);
      return next.video === place.video;
    },
  };
}

function reportView(reading, state) {
  let current = null;
  reading.isVeiled = (passage) => reading.teen && isCheckable(passage) && !answers.has(passage.id);
  const screen = player(reading.report.video, onTime, reading.signal);
  const line = timeline({ isVeiled: reading.isVeiled, choose });
  const verified = verifiedLayer(reading);
  const layers = tabs(reading, verified.element);
  const [heading, figures, ending] = [h("div"), h("div"), h("div")];
  const askAboutMoment = () => {
    screen.pause();
    checkMoment(reading, screen.time());
  };
  const element = h("div.report.wide",
    h("div.report-head", heading, state),
    h("div.rail",
      h("div.deck", screen.element, line.element),
      h("div.actions",
        button(t("Was that true?"), askAboutMoment, { class: ["primary"] }),
        button(t("Export or print"), () => offerExports(reading, layers.prepareAll))),
      figures),
    h("div", layers.nav, layers.panels, ending));

  function draw() {
    const { report } = reading;
    fill(heading, headingView(report));
    fill(figures, reading.teen ? summaryView(report.summary) : [scoreView(report.score), riskLine(reading)]);
    fill(ending, endingView(reading));
    line.draw(report);
    verified.draw();
    layers.draw();
  }

  function mark(seconds, passage) {
    verified.elementOf(current)?.removeAttribute("aria-current");
    verified.elementOf(passage)?.setAttribute("aria-current", "true");
    current = passage;
    line.show(seconds, passage);
  }

  function onTime(seconds) {
    const stays = current && current.start <= seconds && seconds < current.end;
    const passage = stays ? current : passageAt(reading.report.passages, seconds);
    // The page follows the video only for a reader who is following it too.
    const keepUp = passage?.id !== current?.id && isOnScreen(verified.elementOf(current)) && !document.activeElement.closest("form");
    mark(seconds, passage);
    if (keepUp) verified.elementOf(passage)?.scrollIntoView();
  }

  function choose(passage, { scroll = true } = {}) {
    layers.show("verified");
    verified.unfilter(passage);
    screen.seek(passage.start);
    mark(passage.start, passage);
    if (scroll) verified.elementOf(passage).scrollIntoView();
    amend({ passage: passage.id, layer: null });
  }

  function moveTo({ layer, passage: id }) {
    const passage = reading.report.passages.find((each) => each.id === id);
    if (passage) return choose(passage);
    layers.show(layer);
    if (layer && !isOnScreen(layers.nav)) layers.nav.scrollIntoView();
  }

  Object.assign(reading, {
    choose,
    redraw: verified.draw,
    seek(seconds) {
      screen.seek(seconds);
      onTime(seconds);
    },
    answer(passage, words) {
      answers.set(passage.id, words);
      line.draw(reading.report);
      verified.draw();
    },
  });
  draw();
  loadVotes(reading);
  addEventListener("account", () => loadVotes(reading), { signal: reading.signal });
  return { element, draw, moveTo };
}

/** Without the figure, which is only ever shown with its parts. */
function riskLine({ report, videoId }) {
  const link = h("a", { href: address({ video: videoId, layer: "risk" }) }, t("Risk: {band}", { band: shownBand(report.risk) }));
  return h("div.risk-line", link, h("span.small", contradictedCount(report.risk)));
}

function isOnScreen(element) {
  const box = element?.getBoundingClientRect();
  return Boolean(box) && box.bottom > 0 && box.top < innerHeight;
}
