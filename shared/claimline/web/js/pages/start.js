// The front page: paste a link or drop captions, see the cost, and begin.

import { account, act, ensureSignedIn } from "../account.js";
import { attempts, config, read } from "../api.js";
import { captionText } from "../captions.js";
import { facts, fill, h } from "../dom.js";
import { choices, field, form, problemNotice, waiting } from "../forms.js";
import { go } from "../route.js";
import { clock, number, t, tn } from "../text.js";
import { publicReports } from "./listing.js";

const YOUTUBE_ID = /^(?:https?:\/\/)?(?:\w+\.)?(?:youtu\.be\/|youtube\.com\/(?:watch\?(?:\S{0,200}&)?v=|shorts\/|live\/|embed\/))([\w-]{11})(?![\w-])/;
const MAX_TITLE = 200;

export function startPage(place, signal) {
  const next = h("div", { tabindex: -1 });
  const notices = h("div");
  let latest = null;

  async function offer(describe) {
    const mine = (latest = {});
    fill(next, waiting(t("Working out the cost…")));
    const view = await describe().then(estimateView).catch(problemNotice);
    if (mine === latest) fill(next, view).focus();
  }

  const offerFile = (file) => file && offer(async () => (
    { transcript: await captionText(file), title: file.name.replace(/\.\w+$/, "").slice(0, MAX_TITLE) }));
  const link = field(t("Link to a video"), {
    inputmode: "url", autocomplete: "off", spellcheck: "false", placeholder: "https://www.youtube.com/watch?v=…", value: shared(place),
  });
  const onsubmit = (event) => {
    event.preventDefault();
    const url = link.querySelector("input").value.trim();
    offer(async () => ({ url, reanalyse: Boolean(place.again) && url === place.url }));
  };
  const onchange = ({ target }) => {
    offerFile(target.files[0]);
    target.value = "";
  };
  const element = h("div.sheet.page.start",
    h("h1", t("What does this video claim, and who says so too?")),
    h("p.standfirst", t("Claimline cuts a video into its claims, looks for publications that confirm or contradict each one, and shows you the exact sentence.")),
    h("section",
      notices,
      h("form.paste", { onsubmit }, link, h("button.primary", t("Check it"))),
      h("label.drop", t("Or drop a caption file here, or choose one"), h("input.unseen", { type: "file", onchange })),
      next),
    publicReports(place));
  acceptDrops(element, offerFile, signal);
  config().then((service) => fill(notices, serviceNotices(service)), () => {});
  return { element };
}

/** Apps share a link in any of these, often with words around it. */
function shared({ url, text, title }) {
  return /https?:\/\/\S+/.exec([url, text, title].join(" "))?.[0];
}

function acceptDrops(element, onFile, signal) {
  const listen = (name, dragging) => addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    element.classList.toggle("dragging", dragging);
    if (name === "drop") onFile(event.dataTransfer.files[0]);
  }, { signal });
  listen("dragover", true);
  listen("dragleave", false);
  listen("drop", false);
}

function serviceNotices({ paused, links }) {
  return [
    paused && h("p.notice", t("New analyses are paused for now. Reports can still be read.")),
    !links && h("p.notice", t("This server is offline, so it takes caption files and not links.")),
  ];
}

async function estimateView({ reanalyse = false, ...wanted }) {
  // A report that exists is free to read, so nobody is asked to sign in for it.
  const id = YOUTUBE_ID.exec(wanted.url ?? "")?.[1];
  if (id && !reanalyse && (await read(`/v1/videos/${id}`).catch(() => null))) return go({ video: id });
  if (!(await ensureSignedIn())) return h("p.notice", t("Sign in to see the cost and start an analysis."));
  const [estimate, me, service] = await Promise.all([act("POST", "/v1/analyses/estimate", wanted), account(), config()]);
  if (estimate.stored && !reanalyse) return go({ video: estimate.video_id });
  const cost = tn(estimate.credits, "{n} credit", "{n} credits");
  return h("div.estimate.stack",
    h("div",
      h("h2", { dir: "auto" }, estimate.title || t("Untitled video")),
      facts(estimate.duration ? t("Length {time}", { time: clock(estimate.duration) }) : t("Length unknown"),
        estimate.video_id && !wanted.transcript ? t("The report will be public") : t("Only people with the link will see the report"))),
    h("p", h("b", estimate.duration ? t("This costs {cost}.", { cost }) : t("This costs {cost} or more, once its length is known.", { cost })),
      " ", t("You have {n}. If the analysis fails, you get them back.", { n: number(me.credits) })),
    payment({ ...wanted, reanalyse }, service.own_keys && service.own_key_analyses > 0, me));
}

function payment(wanted, takesKeys, me) {
  const hint = t("It is kept encrypted until the analysis ends. Analyses left today: {n}.", { n: me.own_key_analyses_left });
  const keyField = h("div", { hidden: true }, field(t("Gemini API key"), { name: "key", type: "password", autocomplete: "off", disabled: true }, hint));
  const ways = choices(t("Pay with"), "way", { credits: t("My credits"), key: t("My own Gemini key") });
  ways.addEventListener("change", ({ target }) => {
    keyField.hidden = keyField.querySelector("input").disabled = target.value !== "key";
  });
  const keyFor = attempts();
  return form(takesKeys && [ways, keyField], t("Start the analysis"), async ({ way, key }) => {
    const started = await act("POST", "/v1/analyses", { ...wanted, gemini_key: key?.trim() }, keyFor(way));
    go({ video: started.video_id, analysis: started.id });
  });
}

