// The links of analyses that were made from the viewer's captions. Nobody could find them again otherwise.

import { settings, sha256 } from "./settings.js";

const PREFIX = "report.";

/** A page can change its video, so the length is part of the name. */
async function keyOf({ place, duration }) {
  return PREFIX + await sha256(JSON.stringify([(await settings()).server, place, Math.round(duration)]));
}

export async function keptReport(seen) {
  const key = await keyOf(seen);
  return (await chrome.storage.local.get(key))[key]?.videoId;
}

export async function keepReport(seen, videoId) {
  if (chrome.extension.inIncognitoContext) return;
  await chrome.storage.local.set({ [await keyOf(seen)]: { videoId, title: seen.title, server: (await settings()).server } });
}

export async function forgetReport(seen) {
  await chrome.storage.local.remove(await keyOf(seen));
}

/** `[key, {videoId, title, server}]` for each. */
export async function keptReports() {
  return Object.entries(await chrome.storage.local.get()).filter(([key]) => key.startsWith(PREFIX));
}
