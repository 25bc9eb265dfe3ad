// YouTube's privacy-enhanced player, steered by messages so that none of its scripts run in this page.

import { h } from "../dom.js";
import { t } from "../text.js";

const ORIGIN = "https://www.youtube-nocookie.com";
const KNOCK_MS = 250;

export function youtubePlayer(id, start, autoplay, onTime, signal) {
  const options = { enablejsapi: 1, autoplay: Number(autoplay), playsinline: 1, rel: 0, start: Math.floor(start), origin: location.origin };
  const element = h("iframe", {
    src: `${ORIGIN}/embed/${encodeURIComponent(id)}?${new URLSearchParams(options)}`,
    title: t("Video player"),
    allow: "autoplay; encrypted-media; fullscreen; picture-in-picture",
    // The player refuses to play for a site that does not name itself.
    referrerpolicy: "strict-origin",
  });
  const send = (message) => element.contentWindow?.postMessage(JSON.stringify(message), ORIGIN);
  const command = (func, ...args) => send({ event: "command", func, args });

  // It reports the time only to a page that has asked, and may not be listening yet.
  let knocking;
  element.addEventListener("load", () => {
    clearInterval(knocking);
    knocking = setInterval(() => send({ event: "listening", id: 1, channel: "widget" }), KNOCK_MS);
  });
  signal.addEventListener("abort", () => clearInterval(knocking));
  addEventListener("message", (event) => {
    if (event.origin !== ORIGIN || event.source !== element.contentWindow) return;
    clearInterval(knocking);
    const seconds = parsed(event.data)?.info?.currentTime;
    if (Number.isFinite(seconds)) onTime(seconds);
  }, { signal });

  return { element, seek: (seconds) => command("seekTo", seconds, true), pause: () => command("pauseVideo") };
}

function parsed(data) {
  try {
    return JSON.parse(data);
  } catch {
    return null;
  }
}
