// The front page: paste a link or drop captions, see the cost, and begin.

import { config } from "../api.js";
import { fill, h } from "../dom.js";
import { field, problemNotice, toast, waiting } from "../forms.js";
import { here } from "../route.js";
import { keepScript, keptScript, titleOf } from "../script.js";
import { t } from "../text.js";
import { estimateView } from "./estimate.js";
import { publicReports } from "./listing.js";

const MAX_TITLE = 200;
// The file that was chosen outlives signing in and a change of language, which draw the page again.
let chosenFile = null;
let chosenDay = "";

export function startPage(place, signal) {
  const next = h("div", { tabindex: -1 });
  const notices = h("div");
  const { since } = place;
  let latest = null;
  let described = null;

  async function offer(describe, { focus = true } = {}) {
    const mine = (latest = {});
    described = describe;
    fill(next, waiting(t("Working out the cost…")));
    const view = await describe().then((wanted) => estimateView(dated(wanted), () => offer(describe))).catch(problemNotice);
    if (mine !== latest) return;
    fill(next, view);
    if (focus) next.focus();
  }

  /** What is offered is always for what is shown. */
  function withdraw() {
    latest = described = chosenFile = null;
    fill(next);
  }

  const day = field(t("Day on which it was said"), {
    type: "date", required: false, max: "9999-12-31", value: chosenDay,
    onchange: ({ target }) => {
      chosenDay = target.value;
      if (described) offer(described, { focus: false });
    },
  }, t("For captions or a script. Offices, counts and prices are judged as of that day, or else as of today."));
  const dated = (wanted) => (chosenDay && !wanted.url ? { ...wanted, as_of: chosenDay } : wanted);

  function offerFile(file, ...others) {
    if (!file) return;
    if (others.length) toast(t("One file at a time: only {name} was taken.", file));
    chosenFile = file;
    link.querySelector("input").value = "";
    // It is put out of sight and not wiped, since the file may yet be refused.
    pasting.open = false;
    const upload = async () => (await import("../captions.js")).upload(file);
    offer(async () => ({ ...(await upload()), since, title: file.name.replace(/\.\w+$/, "").slice(0, MAX_TITLE) }));
  }

  const link = field(t("Link to a video"), {
    inputmode: "url", autocomplete: "off", spellcheck: "false", placeholder: "https://www.youtube.com/watch?v=…", value: shared(place), oninput: withdraw,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    const typed = link.querySelector("input").value.trim();
    const url = shared({ text: typed }) ?? typed;
    chosenFile = null;
    offer(async () => ({ url, reanalyse: Boolean(place.again) && url === place.url }));
  };
  const script = field(t("Text of the script"), {
    rows: 8,
    oninput: ({ target }) => {
      keepScript(target.value);
      withdraw();
    },
  });
  script.querySelector("textarea").value = keptScript();
  const offerText = (event) => {
    event.preventDefault();
    const transcript = script.querySelector("textarea").value;
    chosenFile = null;
    offer(async () => ({ transcript, since, title: titleOf(transcript).slice(0, MAX_TITLE) }));
  };
  const pasting = h("details", { open: Boolean(since || keptScript()) }, h("summary", t("Or paste a script")),
    h("form.stack", { onsubmit: offerText }, script, h("button", t("Check the script"))));
  const onchange = ({ target }) => {
    offerFile(target.files[0]);
    target.value = "";
  };
  const element = h("div.sheet.page.start",
    h("h1", since ? t("Check a new version") : t("What does this video claim, and who says so too?")),
    h("p.standfirst", since ? t("Claims that have not changed keep their results, and the report says what is different.") : t("Claimline cuts a video into its claims, looks for publications that confirm or contradict each one, and shows you the exact sentence.")),
    h("section",
      notices,
      !since && h("form.paste", { onsubmit }, link, h("button.primary", t("Check it"))),
      h("label.drop", t("Drop captions, a script or a picture here, or choose a file"), h("input.unseen", { type: "file", onchange })),
      pasting,
      h("details", { open: Boolean(chosenDay) }, h("summary", t("Was it said some time ago?")), day),
      next),
    !since && publicReports(place));
  acceptDrops(element, offerFile, signal);
  config().then((service) => fill(notices, serviceNotices(service)), () => {});
  signal.addEventListener("abort", () => (here().video || here().page) && ([chosenFile, chosenDay] = [null, ""]));
  offerFile(chosenFile);
  return { element };
}

/** Apps share a link in any of these, often with words around it. */
function shared({ url, text, title }) {
  return /https?:\/\/\S+/.exec([url, text, title].join(" "))?.[0].replace(/[)\]»”".,;!]+$/, "");
}

function acceptDrops(element, onFile, signal) {
  const listen = (name, dragging) => addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    element.classList.toggle("dragging", dragging);
    if (name === "drop") onFile(...event.dataTransfer.files);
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

