// The toolbar button, the context menu, and every request to the server. It keeps nothing in memory, so it may sleep.

import { lengthFits } from "./js/report/nearby.js";
import { marksOf } from "./marks.js";
import { settings, sha256 } from "./settings.js";

const PREFIX_DIGITS = 4;
const STAY_AWAKE_MS = 20_000;

async function open(tab, claim) {
  const ask = () => chrome.tabs.sendMessage(tab.id, { claim }, { frameId: 0 });
  try {
    await ask();
  } catch {
    // Another site, or a page that was open before we were installed.
    const [{ js, css }] = chrome.runtime.getManifest().content_scripts;
    const paths = (files) => files.map((file) => new URL(file, location.href).pathname);
    const onYouTube = new URL(tab.url).hostname.endsWith(".youtube.com");
    const target = { tabId: tab.id };
    await chrome.scripting.insertCSS({ target, files: paths(css) });
    await chrome.scripting.executeScript({ target, files: paths(js).filter((file) => onYouTube || !file.includes("youtube")) });
    await ask();
  }
}

/** The answer as plain data. The token goes only where the panel asks for it, and only to our server. */
async function forward({ path, method = "GET", headers = {}, body }) {
  const { server, token } = await settings();
  if (!path.startsWith("/v1/")) return null;
  if (headers.Authorization) headers.Authorization = `Bearer ${token}`;
  // A check can take longer than a service worker may wait in silence.
  const awake = setInterval(() => chrome.runtime.getPlatformInfo(), STAY_AWAKE_MS);
  try {
    // Uncached, since a cache would be a history.
    const response = await fetch(server + path, { method, headers, body, credentials: "omit", cache: "no-store", referrerPolicy: "no-referrer" });
    return { status: response.status, headers: [...response.headers], text: await response.text() };
  } catch {
    return null;
  } finally {
    clearInterval(awake);
  }
}

async function lookUp({ youtubeId, duration }) {
  if (!(await settings()).lookUp) return null;
  const answer = await forward({ path: `/v1/lookup/${(await sha256(youtubeId)).slice(0, PREFIX_DIGITS)}?marks=true` });
  const found = answer?.status === 200 && JSON.parse(answer.text).videos.find(({ video }) => video.id === youtubeId);
  return found && !found.out_of_date && lengthFits(found.video, duration) ? marksOf(found.marks, duration) : null;
}

// Pages that no extension may touch, such as the browser's own, get the options instead.
const openOrExplain = (tab, claim) => open(tab, claim).catch(() => chrome.runtime.openOptionsPage());
chrome.action.onClicked.addListener((tab) => openOrExplain(tab));
chrome.contextMenus.onClicked.addListener(({ selectionText }, tab) => openOrExplain(tab, selectionText));
chrome.runtime.onInstalled.addListener(async () => {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({ id: "check", title: chrome.i18n.getMessage("Fact_check_this_with_Claimline"), contexts: ["selection"] });
});
chrome.runtime.onMessage.addListener((message, sender, answer) => {
  const isOurPage = sender.url?.startsWith(chrome.runtime.getURL(""));
  (message.request && isOurPage ? forward(message.request) : lookUp(message.lookUp)).then(answer, () => answer(null));
  return true;
});
