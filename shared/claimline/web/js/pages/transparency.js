// Appeals and reversals by quarter, and whom the reports cite.

import { read } from "../api.js";
import { h, table } from "../dom.js";
import { dateAndTime, number, percent, t } from "../text.js";

export async function transparencyPage() {
  const { quarters, reports, publishers, publishers_counted_at: countedAt } = await read("/v1/transparency");
  const title = t("Transparency");
  const cited = ({ publisher, citations, share }) => [publisher, number(citations), percent(100 * share)];
  const element = h("div.sheet.page",
    h("h1", title),
    h("p.standfirst", t("How often this service is told that it is wrong, how often it agrees, and whom it cites.")),
    h("section", h("h2", t("Appeals")),
      h("div.scrolls", { tabindex: 0, role: "group", "aria-label": t("Appeals") },
        table([t("Quarter"), t("Sent"), t("Upheld"), t("Rejected"), t("Lapsed"), t("Waiting"), t("Decided late"), t("Overturned")], quarters.map(quarterRow))),
      h("p.small", t("“Overturned” is the share of decided appeals that were upheld."), " ", t("An appeal lapses when its report is deleted before it is decided."))),
    h("section", h("h2", t("Publishers cited")),
      h("p.small", t("Public reports: {n}. Counted on {date}.", { n: number(reports), date: dateAndTime(countedAt) })),
      publishers.length > 0
        ? table([t("Publisher"), t("Citations"), t("Share")], publishers.map(cited))
        : h("p.empty", t("No public report cites a publisher yet."))));
  return { title, element };
}

function quarterRow({ quarter, appeals, upheld, rejected, lapsed, open, decided_late: late, overturn_rate: rate }) {
  const [year, part] = quarter.split("-Q");
  const counts = [appeals, upheld, rejected, lapsed, open, late].map((count) => number(count));
  return [t("Q{part} {year}", { part, year }), ...counts, rate === null ? "–" : percent(rate)];
}
