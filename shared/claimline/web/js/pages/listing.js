// The public reports: the recent ones, or those that a search finds.

import { read } from "../api.js";
import { facts, fill, h } from "../dom.js";
import { field, pages } from "../forms.js";
import { address, amend } from "../route.js";
import { recall } from "../stored.js";
import { clock, date, percent, t } from "../text.js";

export function publicReports(place) {
  const results = h("div");
  const box = field(t("Find a report by its title or a claim"), { type: "search", required: false, maxlength: 300, value: place.q });
  const list = (path, none) => pages((cursor) => read(`${path}${cursor}`), ({ videos }) => videos.map(summaryView), none);

  function show(q) {
    fill(results, h("h2", q ? t("Reports found") : t("Recent reports")), q
      ? list(`/v1/search?${new URLSearchParams({ q })}`, t("No public report has all of those words."))
      : list("/v1/videos?", t("No public reports yet.")));
  }

  function onsubmit(event) {
    event.preventDefault();
    const q = box.querySelector("input").value.trim();
    amend({ q });
    show(q);
  }

  show(place.q);
  return h("section", h("form.paste", { onsubmit, role: "search" }, box, h("button", t("Search"))), results);
}

function summaryView({ video, score, status, analysed_at: when, claims = [] }) {
  const figures = !recall("teen") && score.evidence !== null && facts(
    t("Evidence {figure}", { figure: percent(score.evidence) }),
    t("Contradiction {figure}", { figure: percent(score.contradiction) }),
    t("Claims with a colour: {coloured} of {checkable}", score));
  const claim = (each) => h("p", h("span.time", clock(each.start)), " ",
    h("a", { href: address({ video: video.id, passage: each.passage_id }), dir: "auto" }, each.claim));
  return h("article.entry",
    h("h3", h("a", { href: address({ video: video.id }), dir: "auto" }, video.title || t("Untitled video"))),
    facts(video.channel, video.duration && clock(video.duration), status === "complete" ? date(when) : t("Being checked")),
    figures, claims.map(claim));
}
