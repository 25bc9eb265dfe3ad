// Everything that we assume about YouTube's page. Where it is wrong, any-site.js stands in.
// The controls and the progress bar are those that SponsorBlock uses.

globalThis.claimlineYouTube ??= (() => {
  const CAPTIONS_WAIT_MS = 3000;
  const isShort = () => location.pathname.startsWith("/shorts/");
  // By its id, since a hovered thumbnail has a player too.
  const player = () => document.querySelector(isShort() ? "#shorts-player" : "#movie_player");

  function videoId() {
    const watched = location.pathname === "/watch" && new URLSearchParams(location.search).get("v");
    return /^[\w-]{11}$/.exec(watched || /^\/(?:shorts|live)\/([^/]+)/.exec(location.pathname)?.[1] || "")?.[0];
  }

  /** Only the player's own request has the token that captions now need, so it is made to ask. */
  function playersRequest(id) {
    const isIts = ({ name }) => name.includes("/api/timedtext?") && new URL(name).searchParams.get("v") === id;
    const made = performance.getEntriesByType("resource").findLast(isIts);
    const toggle = player()?.querySelector(".ytp-subtitles-button");
    if (made || !toggle) return made?.name;
    return new Promise((resolve) => {
      const wasOn = toggle.ariaPressed === "true";
      const observer = new PerformanceObserver((list) => list.getEntries().some(isIts) && end(list.getEntries().find(isIts).name));
      const timer = setTimeout(end, CAPTIONS_WAIT_MS);
      function end(url) {
        clearTimeout(timer);
        observer.disconnect();
        if ((toggle.ariaPressed === "true") !== wasOn) toggle.click();
        resolve(url);
      }
      observer.observe({ type: "resource" });
      if (wasOn) toggle.click();
      toggle.click();
    });
  }

  /** The page is asked for again, since its own data is that of the first video that it showed. */
  async function listedTrack(id) {
    const page = await (await fetch(`${location.origin}/watch?v=${id}`)).text();
    return JSON.parse(/"captionTracks":\s*\[\{\s*"baseUrl":\s*("[^"]+")/.exec(page)?.[1] ?? "null");
  }

  async function cuesAt(address) {
    const url = new URL(address, location.origin);
    if (url.origin !== location.origin) return [];
    url.searchParams.set("fmt", "json3");
    // A translation is not what was said.
    url.searchParams.delete("tlang");
    const { events } = await (await fetch(url.href)).json();
    const cues = events.map(({ tStartMs: start, dDurationMs: length = 0, segs = [] }) => (
      { start: start / 1000, end: (start + length) / 1000, text: segs.map(({ utf8 }) => utf8).join("").replace(/\s+/g, " ").trim() }));
    // An automatic caption stays on screen while the next is spoken.
    return cues.filter(({ text }) => text).map((cue, at, all) => ({ ...cue, end: Math.min(cue.end, all[at + 1]?.start ?? Infinity) }));
  }

  return {
    navigated: "yt-navigate-finish",
    videoId,
    player,
    video: () => player()?.querySelector("video"),
    title: () => document.title.replace(/^\(\d+\) | - YouTube$/g, ""),
    controls: () => !isShort() && player()?.querySelector(".ytp-right-controls"),
    progressBar: () => player()?.querySelector(".ytp-progress-bar"),
    // While one plays, the video's time and length are the advert's. content.css hides our marks by the same classes.
    showsAdvert: () => Boolean(player()?.matches(".ad-showing, .ad-interrupting")),
    async captions() {
      const id = videoId();
      for (const find of id ? [playersRequest, listedTrack] : []) {
        const cues = await Promise.resolve(find(id)).then((url) => (url ? cuesAt(url) : [])).catch(() => []);
        if (cues.length) return cues;
      }
      return [];
    },
  };
})();
