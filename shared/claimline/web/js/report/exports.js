// Taking the report elsewhere.

import { request } from "../api.js";
import { button, download, fill, h } from "../dom.js";
import { dialog, problemNotice } from "../forms.js";
import { language, t } from "../text.js";

export function offerExports(reading, prepareForPrint) {
  const formats = {
    html: ["HTML", t("The whole report as one page")],
    markdown: ["Markdown", t("A document to edit or quote")],
    csv: ["CSV", t("Passages and sources, for a spreadsheet")],
    vtt: ["WebVTT", t("Labels to show over a video player")],
    claimreview: ["ClaimReview", t("Fact-check markup from schema.org")],
    sources: [t("Source list"), t("To paste under the video")],
    json: ["JSON", t("The report’s data")],
  };
  const box = dialog(t("Export or print"));
  const query = new URLSearchParams({ ...(reading.teen && { teen: true }), language });
  const link = (format) => `${reading.path}/export/${format}?${query}`;
  const problem = h("div", { role: "alert" });
  // The browser's own download says nothing when it fails, or saves the error as the file.
  const save = (format) => async (event) => {
    event.preventDefault();
    fill(problem);
    try {
      const response = await request("GET", link(format));
      const [, name] = /filename="(.+)"/.exec(response.headers.get("Content-Disposition"));
      download(name, await response.blob());
    } catch (error) {
      fill(problem, problemNotice(error));
    }
  };
  const printAll = async () => {
    await prepareForPrint();
    box.close();
    print();
  };
  box.show(
    h("ul.formats", Object.entries(formats).map(([format, [name, use]]) =>
      h("li", h("a", { href: link(format), download: true, onclick: save(format) }, name), " ", h("span.small", use)))),
    problem,
    button(t("Print"), printAll));
}
