// Taking the report elsewhere.

import { send } from "../account.js";
import { request } from "../api.js";
import { base64 } from "../captions.js";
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
  const query = new URLSearchParams({ ...(reading.teen && { teen: true }), ...(reading.speaker && { speaker: reading.speaker }), language });
  const link = (format) => `${reading.path}/export/${format}?${query}`;
  const problem = h("div", { role: "alert" });
  // The browser's own download says nothing when it fails, or saves the error as the file.
  const save = (ask) => async (event) => {
    event.preventDefault();
    fill(problem);
    try {
      const response = await ask(event);
      const [, name] = /filename\*=UTF-8''([^;]+)/.exec(response.headers.get("Content-Disposition"));
      download(decodeURIComponent(name), await response.blob());
    } catch (error) {
      fill(problem, problemNotice(error));
    }
  };
  const own = (what, more) => send("POST", `/v1/analyses/${what}`, { video_id: reading.videoId, language, ...more });
  const commented = async ({ target }) => {
    const [file] = target.files;
    target.value = "";
    return own("comments", { document: await base64(file) });
  };
  const item = (control, use) => h("li", control, " ", h("span.small", use));
  // Both are of the whole draft, with its answers.
  const owners = reading.owner && !reading.speaker && !reading.teen && [
    item(button(t("Proof"), save(() => own("proof")), { class: ["plain"] }), t("A zip that anyone can audit, with the whole draft and each publication’s text")),
    reading.report.passages.some(({ line_unit: unit }) => unit === "paragraph") && item(
      h("label", t("Word copy"), h("input.unseen", { type: "file", accept: ".docx", onchange: save(commented) })),
      t("Choose your Word file again, to get it back with a comment on each claim")),
  ];
  const printAll = async () => {
    await prepareForPrint();
    box.close();
    print();
  };
  box.show(
    reading.speaker && h("p", t("This shows and counts only what {name} says.", { name: reading.speaker })),
    h("ul.formats", Object.entries(formats).map(([format, [name, use]]) =>
      item(h("a", { href: link(format), download: true, onclick: save(() => request("GET", link(format))) }, name), use)), owners),
    problem,
    button(t("Print"), printAll));
}
