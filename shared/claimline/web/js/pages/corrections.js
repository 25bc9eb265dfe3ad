// Every correction to a public report.

import { read } from "../api.js";
import { h } from "../dom.js";
import { pages } from "../forms.js";
import { correctionView } from "../report/history.js";
import { address } from "../route.js";
import { t } from "../text.js";

export function correctionsPage() {
  const title = t("Corrections");
  const entry = ({ video_id: video, title: name, correction }) => h("article.entry",
    h("h2.small", { dir: "auto" }, name || t("Untitled video")),
    correctionView(correction, address({ video, passage: correction.passage_id })));
  const element = h("div.sheet.page",
    h("h1", title),
    h("p.standfirst", t("Every change that an editor has made to a public report, the newest first.")),
    h("p", h("a", { href: "/v1/corrections/feed.atom" }, t("Follow them as an Atom feed"))),
    h("section", pages((query) => read(`/v1/corrections?${query}`), ({ corrections }) => corrections.map(entry), t("No public report has been corrected."))));
  return { title, element };
}
