// The report page. `reading` is the state that its parts share.

import { act, isModerator, isSignedIn } from "../account.js";
import { read } from "../api.js";
import { button, fill, h, keepingFocus } from "../dom.js";
import { problemNotice } from "../forms.js";
import { copy, loadVotes } from "../report/community.js";
import { follow } from "../report/follow.js";
import { endingView, headingView, titleOf } from "../report/heading.js";
import { contradictedCount } from "../report/layers.js";
import { passageAt } from "../report/nearby.js";
import { player } from "../report/player.js";
import { stateView } from "../report/state.js";
import { scoreView, speakersView, totalsView } from "../report/summary.js";
import { tabs } from "../report/tabs.js";
import { answersFor, summaryView } from "../report/teen.js";
import { timeline } from "../report/timeline.js";
import { verifiedLayer } from "../report/verified.js";
import { shownBand, isCheckable } from "../report/words.js";
import { address, amend, here, isRevisit } from "../route.js";
import { recall } from "../stored.js";
import { t } from "../text.js";

export async function reportPage(place, signal) {
  const teen = Boolean(recall("teen"));
  const path = `/v1/videos/${encodeURIComponent(place.video)}`;
  const answers = answersFor(place.video);
  signal.addEventListener("abort", () => (here().video === place.video && recall("teen")) || answers.clear());
  const reading = { videoId: place.video, path, teen, signal, answers, votes: new Map(), elsewhere: {}, moderator: false, owner: false, speaker: place.speaker, report: null };
  const state = h("div", { role: "status" });
  const element = h("div", h("div.sheet.page.stack", h("h1", t("Report")), state));
  let view = null;
  let stateText = "";

  /** The server cuts a report down to one speaker, so the page, its print and its downloads agree. */
  async function narrow() {
    const { whole } = reading;
    if (!whole.passages.some((passage) => passage.speaker === reading.speaker)) reading.speaker = null;
    const { speaker } = reading;
    const report = speaker ? await read(`${path}/export/json?${new URLSearchParams({ speaker, teen })}`) : whole;
    if (report.changes) reading.changesView ??= (await import("../report/changes.js")).changesView;
    if (whole !== reading.whole || speaker !== reading.speaker) return;
    if (speaker || reading.narrowed || report.version !== reading.report?.version) reading.observed = speaker && report.observed;
    Object.assign(reading, { report, narrowed: Boolean(speaker) });
  }

  async function showSpeaker(speaker) {
    reading.speaker = speaker || null;
    await narrow().catch((error) => {
      fill(state, problemNotice(error));
      reading.speaker = null;
      return narrow();
    });
    if (signal.aborted || !reading.report) return;
    if (view) return view.draw();
    view = reportView(reading, state);
    fill(element, view.element);
    if (element.isConnected) {
      document.title = `${titleOf(reading.report)} · Claimline`;
      view.moveTo(here());
    }
  }

  function onNews(news) {
    const latest = h("div", stateView(news));
    // A status that is written again is read out again.
    if (latest.outerHTML !== stateText) fill(state, latest);
    stateText = latest.outerHTML;
    if (!news.report || news.report === reading.whole) return;
    reading.whole = news.report;
    return showSpeaker(reading.speaker);
  }

  const following = follow(teen ? `${path}/teen` : path, place.analysis, onNews, signal);
  Object.assign(reading, { showSpeaker, expectChange: following.expectChange, refresh: following.refresh });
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
  let changes = {};
  const givesAnAnswer = (passage) => isCheckable(passage) || passage.checked_before?.length > 0 || passage.corrections?.length > 0;
  reading.isVeiled = (passage) => reading.teen && givesAnAnswer(passage) && !reading.answers.has(passage.id);
  const screen = player(reading.report.video, onTime, reading.signal);
  const line = timeline({ isVeiled: reading.isVeiled, choose, enter });
  const verified = verifiedLayer(reading);
  const layers = tabs(reading, verified.element);
  const [heading, people, totals, figures, ending] = [h("div"), h("div"), h("section.totals"), h("div"), h("div")];
  const lost = h("p.notice", { role: "alert", hidden: true }, t("The passage in that link is not in this report. The video may have been analysed again since."));
  const askAboutMoment = async () => {
    screen.pause();
    (await import("../report/moment.js")).checkMoment(reading, screen.time(), current?.id);
  };
  const deck = h("div.deck", screen.element, line.element, button(t("Was that true?"), askAboutMoment, { class: ["primary", "moment"] }));
  const element = h("div.report.wide",
    h("div.report-head", heading, people, state, lost),
    totals,
    h("div.rail",
      deck,
      h("div.actions",
        button(t("Export or print"), async () => (await import("../report/exports.js")).offerExports(reading, layers.prepareAll)),
        button(reading.teen ? t("Copy the link for a class") : t("Copy the report’s link"), share),
        reading.teen && button(t("Clear my answers"), startAgain)),
      figures),
    h("div", layers.nav, layers.panels, ending));

  function draw() {
    const { report } = reading;
    fill(heading, headingView(report));
    drawSpeakers();
    drawTotals();
    fill(figures, reading.teen ? summaryView(report.summary) : [scoreView(report.score), riskLine(reading), speakersView(report)]);
    fill(ending, endingView(reading));
    deck.hidden = Boolean(report.video.still);
    line.draw(report);
    verified.draw();
    layers.draw();
    loadElsewhere();
  }

  function drawSpeakers() {
    const { whole, speaker } = reading;
    const names = [...new Set(whole.passages.map((passage) => passage.speaker).filter(Boolean))];
    const onchange = ({ target }) => {
      amend({ speaker: target.value, passage: null });
      reading.showSpeaker(target.value);
    };
    const option = (name) => h("option", { value: name, selected: name === speaker }, name || t("Everyone"));
    keepingFocus(people, () => fill(people,
      names.length > 0 && h("label.who", h("span", t("Speaker")), h("select", { onchange, "data-key": "speaker" }, ["", ...names].map(option))),
      speaker && h("p.notice.on-paper", t("This shows and counts only what {name} says.", { name: speaker }))));
  }

  function drawTotals() {
    const folds = new Map([...totals.querySelectorAll("details")].map((each) => [each.dataset.fold, each.open]));
    // Kept while the report is the same, since its owner may have asked to see what was cut.
    if (changes.of !== reading.report) changes = { of: reading.report, view: reading.changesView?.(reading.report) };
    fill(totals, !reading.teen && reading.report.passages.length > 0 && totalsView(reading), changes.view);
    for (const each of totals.querySelectorAll("details")) each.open = folds.get(each.dataset.fold) ?? each.open;
  }

  /** It asks for all of the account's uploads, so that the request does not say which is being read. */
  async function isOwner() {
    if (!isSignedIn() || reading.report.video.youtube_id) return false;
    const own = await act("GET", "/v1/me/analyses").catch(() => null);
    return Boolean(own?.analyses.some((each) => each.upload && each.video_id === reading.videoId));
  }

  async function loadAccount() {
    reading.votes.clear();
    loadVotes(reading);
    const [moderator, owner] = await Promise.all([isModerator(), isOwner()]);
    const editing = (moderator || owner) ? await import("../report/closing.js") : null;
    if (moderator === reading.moderator && owner === reading.owner) return;
    Object.assign(reading, { moderator, owner, editing });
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
    copy(location.origin + address({ video: reading.videoId, teen: reading.teen && "1", speaker: reading.speaker, show: here().show }), t("Link to this report"));
  }

  function startAgain() {
    reading.answers.clear();
    layers.forget();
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

  async function moveTo({ layer, passage: id, speaker, show }) {
    const revisit = isRevisit();
    // The page's own links name no filter. They keep it, unless they lead to another speaker.
    const leadsAway = id && !reading.report.passages.some((each) => each.id === id);
    const wanted = leadsAway && !speaker ? null : speaker ?? (revisit || !(layer || id) ? null : reading.speaker);
    if (wanted !== reading.speaker) await reading.showSpeaker(wanted);
    // So that the address bar, too, holds a link that opens as this page is.
    amend({ teen: reading.teen && "1", speaker: reading.speaker });
    verified.show(show);
    const passage = reading.report.passages.find((each) => each.id === id);
    lost.hidden = !id || Boolean(passage);
    if (passage) {
      // Back and a change of language come here too: what is playing stays where it was.
      const redrawn = revisit && screen.resumed && !moved;
      choose(passage, { seek: !redrawn && !(revisit && screen.isLoaded()) });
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
      layers.forget();
      draw();
    },
  });
  draw();
  loadAccount();
  // Whoever opens the class link again is the next pupil, even where the address stays as it was.
  addEventListener("popstate", () => reading.teen && here().teen && !isRevisit() && startAgain(), { signal: reading.signal });
  addEventListener("account", loadAccount, { signal: reading.signal });
  return { element, draw, moveTo };
}

/** Without the figure, which is only ever shown with its parts. */
function riskLine({ report, videoId }) {
  const link = h("a", { href: address({ video: videoId, layer: "risk" }) }, t("Risk: {band}", { band: shownBand(report) }));
  return h("div.risk-line", link, h("span.small", contradictedCount(report.risk)));
}

function isOnScreen(element) {
  const box = element?.getBoundingClientRect();
  return Boolean(box) && box.bottom > 0 && box.top < innerHeight;
}
