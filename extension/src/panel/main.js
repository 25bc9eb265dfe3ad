// The panel beside the video. Each click on the button, the toolbar or the menu arrives as `asked`.

import { loadAccount, server } from "../js/account.js";
import { button, fill, h } from "../js/dom.js";
import { problemNotice, waiting } from "../js/forms.js";
import { loadLanguage, t } from "../js/text.js";
import { connectionView } from "./connecting.js";
import { checkedClaim } from "./moment.js";
import { listen, page } from "./page.js";
import { videoView } from "./video.js";

const main = document.querySelector("main");
// The analysis that was started from this panel.
const memory = { videoId: null, analysisId: null };
let lifetime = null;

async function show(claim) {
  lifetime?.abort();
  const { signal } = (lifetime = new AbortController());
  await Promise.all([loadLanguage(), loadAccount()]);
  fill(document.querySelector("header"), h("h1", "Claimline"), button(t("Close"), () => page("close"), { class: ["plain"] }));
  fill(main, waiting());
  const failed = (error) => [problemNotice(error), h("p.small", server), button(t("Try again"), () => show(claim))];
  const view = await viewFor(claim, signal).catch(failed);
  if (!signal.aborted) fill(main, view).focus();
}

async function viewFor(claim, signal) {
  if (claim) return checkedClaim({ claim });
  const seen = await page("describe");
  if (seen.offersConnection) return connectionView(seen.offersConnection);
  if (!seen.hasVideo) return h("p.empty", t("There is no video on this page. To check some text, select it and use the context menu."));
  if (seen.advert) return [h("p.empty", t("An advert is playing. Ask again when the video is back.")), button(t("Try again"), () => show())];
  return videoView(seen, memory, signal, () => show());
}

listen(({ event, claim, at }) => (event === "asked" ? show(claim) : dispatchEvent(new CustomEvent("time", { detail: at }))));
addEventListener("keydown", ({ key }) => key === "Escape" && !document.querySelector("dialog") && page("close"));
// The web client's own links lead to the web client.
addEventListener("click", ({ target }) => {
  const link = target.closest("a[href^='/#']");
  if (link) Object.assign(link, { target: "_blank", href: server + link.getAttribute("href") });
});
