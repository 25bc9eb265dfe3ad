// The player: YouTube's once it is asked for, or a file that never leaves this device.

import { button, fill, h } from "../dom.js";
import { here } from "../route.js";
import { clock, t } from "../text.js";
import { lengthFits } from "./nearby.js";

// What was in each report's player when it was last drawn, for a change of language or mode, or for Back.
const kept = new Map();

export function player(video, onTime, signal) {
  const element = h("div.player");
  const before = kept.get(video.id);
  const from = h("p.small", { role: "status" });
  let screen = null;
  let file = null;
  let time = before?.time ?? 0;

  function tick(seconds) {
    time = seconds;
    onTime(seconds);
  }

  function show(chosen, ...below) {
    screen = chosen;
    fill(element, screen.element, below).classList.add("loaded");
  }

  async function playYoutube(autoplay) {
    const { youtubePlayer } = await import("./youtube.js");
    if (signal.aborted || screen) return;
    show(youtubePlayer(video.youtube_id, time, autoplay, tick, signal));
    screen.element.focus();
  }

  function playFile(chosen, autoplay) {
    file = chosen;
    const warning = h("div", { role: "alert" });
    const onLength = (seconds) => fill(warning, !lengthFits(video, seconds) && h("p.notice.problem",
      t("This file lasts {file}, and the report {report}. It may be another recording or cut, so times may be off.",
        { file: clock(seconds), report: clock(video.duration) })));
    show(filePlayer(file, time, autoplay, { onTime: tick, onLength, onError }, signal),
      h("p.small.file-line", h("bdi", file.name), chooser("label", t("Change the file"))), warning);
    screen.element.focus();
  }

  function chooser(selector, words) {
    const onchange = ({ target }) => target.files[0] && playFile(target.files[0], true);
    return h(selector, words, h("input.unseen", { type: "file", accept: "video/*,audio/*", onchange }));
  }

  function offerYoutube() {
    const play = button(t("Play the video"), () => playYoutube(true), { class: ["primary"] });
    fill(element, h("div.poster", play, h("p.small", t("Nothing is loaded from YouTube until you press play.")), from));
  }

  function offerFile(problem) {
    screen = file = null;
    fill(element, h("div.poster.slim", chooser("label.button", t("Play along with your own file")),
      h("p.small", { role: problem && "alert" }, problem ?? t("It stays on this device.")), from)).classList.remove("loaded");
  }

  function onError() {
    offerFile(t("This browser cannot play that file."));
  }

  signal.addEventListener("abort", () => {
    const stays = here().video === video.id;
    // YouTube's player is not loaded again unasked.
    kept.set(video.id, (stays || file) && { time, file, loaded: Boolean(screen), playing: stays && screen?.isPlaying?.() });
  });
  if (before?.file) playFile(before.file, before.playing);
  else if (before?.loaded) playYoutube(false);
  else if (video.youtube_id) offerYoutube();
  else offerFile();
  return {
    element,
    resumed: Boolean(before),
    isLoaded: () => Boolean(screen),
    time: () => time,
    pause: () => screen?.pause(),
    seek(seconds) {
      time = seconds;
      screen?.seek(seconds);
      fill(from, t("It will play from {time}.", { time: clock(seconds) }));
    },
  };
}

function filePlayer(file, start, autoplay, { onTime, onLength, onError }, signal) {
  const src = URL.createObjectURL(file);
  signal.addEventListener("abort", () => URL.revokeObjectURL(src));
  const element = h(file.type.startsWith("audio/") ? "audio" : "video", {
    src, controls: true, autoplay, playsinline: true, "aria-label": t("Video player"),
    // One that has been replaced still tells of its pause.
    ontimeupdate: () => element.isConnected && onTime(element.currentTime),
    onloadedmetadata: () => onLength(element.duration),
    onerror: onError,
  });
  element.currentTime = start;
  return { element, seek: (seconds) => (element.currentTime = seconds), pause: () => element.pause(), isPlaying: () => !element.paused };
}
