// Taking the report elsewhere.

import { button, h } from "../dom.js";
import { dialog } from "../forms.js";
import { language, t } from "../text.js";

export function offerExports(reading, prepareForPrint) {
  const formats = {
    html: ["HTML", t("The whole report as one page")],
    markdown: ["Markdown", t("A document to edit or quote")],
    csv: ["CSV", t("Passages and sources, for a spreadsheet")],
    vtt: ["WebVTT", t("Labels to show over a video player")],
    claimreview: ["ClaimReview", t("Fact-check markup from schema.org")],
    json: ["JSON", t("The report’s data")],
  };
  const box = dialog(t("Export or print"));
  const query = new URLSearchParams({ ...(reading.teen && { teen: true }), language });
  const link = (format) => `${reading.path}/export/${format}?${query}`;
  const printAll = async () => {
    await prepareForPrint();
    box.close();
    print();
  };
  box.show(
    h("ul.formats", Object.entries(formats).map(([format, [name, use]]) =>
      h("li", h("a", { href: link(format), download: true }, name), " ", h("span.small", use)))),
    button(t("Print"), printAll));
}
