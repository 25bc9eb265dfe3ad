// Starts the client, and shows the page that the address names.

import { adoptSession } from "./account.js";
import { button, fill, h } from "./dom.js";
import { problemNotice, waiting } from "./forms.js";
import { amend, here, redraw } from "./route.js";
import { drawShell } from "./shell.js";
import { recall, remember } from "./stored.js";
import { loadLanguage, t } from "./text.js";

// Each is `page(place, signal)`, which gives `{element, title, moveTo?}`. `signal` aborts when it is left.
const PAGES = new Map(Object.entries({
  start: async () => (await import("./pages/start.js")).startPage,
  report: async () => (await import("./pages/report.js")).reportPage,
  account: async () => (await import("./pages/account.js")).accountPage,
  moderation: async () => (await import("./pages/moderation.js")).moderationPage,
  method: async () => (await import("./pages/method.js")).methodPage,
  corrections: async () => (await import("./pages/corrections.js")).correctionsPage,
  transparency: async () => (await import("./pages/transparency.js")).transparencyPage,
}));

const main = document.querySelector("main");
let pageLifetime = null;
let shown = null;

async function show() {
  const arrival = takeSecrets();
  const turnsTeen = here().teen && !recall("teen");
  if (turnsTeen) remember("teen", true);
  if (!arrival && !turnsTeen && shown?.moveTo?.(here())) return;
  const first = pageLifetime === null;
  const focused = document.activeElement?.closest("header, footer") && document.activeElement.dataset.key;
  pageLifetime?.abort();
  const { signal } = (pageLifetime = new AbortController());
  shown = null;
  for (const open of document.querySelectorAll("dialog")) open.close();
  adoptSession();
  await loadLanguage();
  if (signal.aborted) return;
  fill(main, waiting());
  if (arrival) await (await import("./signin.js")).arrive(arrival);
  drawShell();
  if (!first) (document.querySelector(`[data-key="${focused}"]`) ?? main).focus({ preventScroll: true });
  const page = await load(here(), signal).catch(failed);
  if (signal.aborted) return;
  shown = page;
  document.title = page.title ? `${page.title} · Claimline` : "Claimline";
  fill(main, page.element);
  if (!first) scrollTo(0, 0);
  page.moveTo?.(here());
}

/** Before anything else runs, so that no token is left in the address bar or the history. */
function takeSecrets() {
  if (location.search) amend(Object.fromEntries(new URLSearchParams(location.search)));
  const { token, oobCode } = here();
  if (!token && !oobCode) return null;
  amend({ token: null, oobCode: null, apiKey: null, mode: null, lang: null, continueUrl: null });
  return { token, oobCode };
}

async function load(place, signal) {
  const open = PAGES.get(place.video ? "report" : (place.page ?? "start"));
  if (!open) return message(t("There is no such page"), h("p", h("a", { href: "/#" }, t("Check a video"))));
  return (await open())(place, signal);
}

function failed(error) {
  return message(t("This page could not be shown"), problemNotice(error), button(t("Try again"), () => location.reload()));
}

function message(title, ...children) {
  return { title, element: h("div.sheet.page.stack", h("h1", title), children) };
}

function install() {
  const url = "/sw.js";
  const policy = window.trustedTypes?.createPolicy("worker", { createScriptURL: () => url });
  // Without it the site still works; it only cannot open offline.
  navigator.serviceWorker?.register(policy?.createScriptURL(url) ?? url).catch(() => {});
}

addEventListener("hashchange", show);
addEventListener("redraw", () => {
  shown = null;
  show();
});
redraw();
install();
