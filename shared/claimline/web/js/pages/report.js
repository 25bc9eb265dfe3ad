// The report page. `reading` is the state that its parts share.

import { isModerator } from "../account.js";
import { read } from "../api.js";
import { button, fill, h } from "../dom.js";
import { answersFor } from "../report/answers.js";
import { copy, loadVotes } from "../report/community.js";
import { follow } from "../report/follow.js";
import { endingView, headingView, titleOf } from "../report/heading.js";
import { contradictedCount } from "../report/layers.js";
import { passageAt } from "../report/nearby.js";
import { player } from "../report/player.js";
import { scoreView, speakersView } from "../report/score.js";
import { stateView } from "../report/state.js";
import { tabs } from "../report/tabs.js";
import { summaryView } from "../report/teen.js";
import { timeline } from "../report/timeline.js";
import { verifiedLayer } from "../report/verified.js";
import { shownBand, isCheckable } from "../report/words.js";
import { address, amend, here } from "../route.js";
import { recall } from "../stored.js";
import { t } from "../text.js";

export async function reportPage(place, signal) {
  const teen = Boolean(recall("teen"));
  const path = `/v1/videos/${encodeURIComponent(place.video)}`;
  const answers = answersFor(place.video);
  signal.addEventListener("abort", () => (here().video === place.video && recall("teen")) || answers.clear());
  const reading = { videoId: place.video, path, teen, signal, answers, votes: new Map(), elsewhere: {}, moderator: false, report: null };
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
  Object.assign(reading, { expectChange: following.expectChange, refresh: following.refresh });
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
  let moved = false;
  let linkedFor = null;
  reading.isVeiled = (passage) => reading.teen && isCheckable(passage) && !reading.answers.has(passage.id);
  const screen = player(reading.report.video, onTime, reading.signal);
  const line = timeline({ isVeiled: reading.isVeiled, choose, enter });
  const verified = verifiedLayer(reading);
  const layers = tabs(reading, verified.element);
  const [heading, figures, ending] = [h("div"), h("div"), h("div")];
  const lost = h("p.notice", { role: "alert", hidden: true }, t("The passage in that link is not in this report. The video may have been analysed again since."));
  const askAboutMoment = async () => {
    screen.pause();
    (await import("../report/moment.js")).checkMoment(reading, screen.time(), current?.id);
  };
  const element = h("div.report.wide",
    h("div.report-head", heading, state, lost),
    h("div.rail",
      h("div.deck", screen.element, line.element, button(t("Was that true?"), askAboutMoment, { class: ["primary", "moment"] })),
      h("div.actions",
        button(t("Export or print"), async () => (await import("../report/exports.js")).offerExports(reading, layers.prepareAll)),
        button(reading.teen ? t("Copy the link for a class") : t("Copy the report’s link"), share),
        reading.teen && button(t("Clear my answers"), startAgain)),
      figures),
    h("div", layers.nav, layers.panels, ending));

  function draw() {
    const { report } = reading;
    fill(heading, headingView(report));
    fill(figures, reading.teen ? summaryView(report.summary) : [scoreView(report.score), riskLine(reading), speakersView(report.speakers)]);
    fill(ending, endingView(reading));
    line.draw(report);
    verified.draw();
    layers.draw();
    loadElsewhere();
  }

  async function loadAccount() {
    reading.votes.clear();
    loadVotes(reading);
    const moderator = await isModerator();
    if (moderator === reading.moderator) return;
    reading.moderator = moderator;
    draw();
  }

  /** Asked again only when the claims have changed. The page is whole without it. */
  async function loadElsewhere() {
    const claims = JSON.stringify(reading.report.passages.map(({ claim }) => claim));
    if (claims === linkedFor) return;
    linkedFor = claims;
    reading.elsewhere = (await read(`${reading.path}/elsewhere`).catch(() => null))?.passages ?? {};
    verified.draw();
  }

  function share() {
    copy(location.origin + address({ video: reading.videoId, teen: reading.teen && "1" }), t("Link to this report"));
  }

  function startAgain() {
    reading.answers.clear();
    draw();
    for (const input of element.querySelectorAll(".ask input")) input.value = "";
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

  function choose(passage, { scroll = true, seek = true } = {}) {
    lost.hidden = true;
    layers.show("verified");
    verified.unfilter(passage);
    if (seek) screen.seek(passage.start);
    mark(passage.start, passage);
    if (scroll) verified.elementOf(passage).scrollIntoView();
    amend({ passage: passage.id, layer: null });
  }

  function enter() {
    layers.show("verified");
    verified.unfilter(current);
    verified.elementOf(current)?.focus();
  }

  function moveTo({ layer, passage: id }) {
    // So that the address bar, too, holds a link that opens in teen mode.
    if (reading.teen) amend({ teen: "1" });
    const passage = reading.report.passages.find((each) => each.id === id);
    lost.hidden = !id || Boolean(passage);
    if (passage) {
      // A change of language comes back here: the video stays where it was, and so does the focus.
      const redrawn = screen.resumed && !moved;
      choose(passage, { seek: !redrawn });
      if (!redrawn) enter();
    } else {
      layers.show(layer);
      if (id) lost.scrollIntoView({ block: "nearest" });
      if (layer && !isOnScreen(layers.nav)) layers.nav.querySelector("[aria-current]").focus();
    }
    moved = true;
  }

  Object.assign(reading, {
    choose,
    redraw: verified.draw,
    seek(seconds) {
      // With nothing to play, a time leads to what was said then.
      const passage = !screen.isLoaded() && (passageAt(reading.report.passages, seconds) ?? reading.report.passages[0]);
      if (passage) choose(passage);
      screen.seek(seconds);
      onTime(seconds);
      if (passage) enter();
    },
    answer(passage, words) {
      reading.answers.set(passage.id, words);
      line.draw(reading.report);
      verified.draw();
    },
  });
  draw();
  loadAccount();
  addEventListener("account", loadAccount, { signal: reading.signal });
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
