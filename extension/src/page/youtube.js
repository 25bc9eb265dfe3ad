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
  async function playerResponse(id) {
    const page = await (await fetch(`${location.origin}/watch?v=${id}`)).text();
    const rest = page.slice(page.search(/(?<=ytInitialPlayerResponse\s*=\s*)\{/));
    let depth = 0;
    for (const { 0: token, index } of rest.matchAll(/"(?:[^"\\]|\\.)*"|[{}]/g)) {
      depth += { "{": 1, "}": -1 }[token] ?? 0;
      if (!depth) return JSON.parse(rest.slice(0, index + 1));
    }
    throw new Error("The page has no player data.");
  }

  /** Uploaded translations and dubs are tracks too. The server's YouTube captions go by the same rule. */
  function spokenTrack({ captionTracks, audioTracks = [], defaultAudioTrackIndex }) {
    const base = (tag) => tag.split("-")[0].toLowerCase();
    const isHeard = ({ kind }) => kind === "asr";
    // A sound track's id is its language and its kind, and an original's kind is 4.
    const sounds = audioTracks.length > 1 ? audioTracks.map(({ audioTrackId = "" }) => audioTrackId.split(".")) : [];
    const [original] = sounds.find(([, kind]) => kind === "4") ?? sounds[defaultAudioTrackIndex] ?? [];
    const isOfADub = (track) => original && isHeard(track) && track.languageCode !== original && sounds.some(([tag]) => tag === track.languageCode);
    const tracks = captionTracks.filter((track) => !isOfADub(track));
    const languages = (some) => [...new Set(some.map(({ languageCode }) => base(languageCode)))];
    const [heard, written] = [languages(tracks.filter(isHeard)), languages(tracks.filter((track) => !isHeard(track)))];
    const stated = original ? [base(original)] : [];
    const clues = heard.length ? [heard, ...[stated, written].map((clue) => clue.filter((each) => heard.includes(each)))] : [stated, written];
    const [wanted] = clues.find((clue) => clue.length === 1) ?? [];
    const fitting = tracks.filter(({ languageCode }) => base(languageCode) === wanted);
    return fitting.find((track) => !isHeard(track)) ?? fitting[0];
  }

  /** The player's token is for the video, so it opens any track, whichever the player showed. */
  async function withToken(url, id) {
    const players = new URL(await playersRequest(id)).searchParams;
    for (const name of ["pot", "potc", "c", "cver"]) if (players.has(name)) url.searchParams.set(name, players.get(name));
    return url;
  }

  async function captions(id) {
    const { captions: listing, playabilityStatus } = await playerResponse(id);
    const listed = listing?.playerCaptionsTracklistRenderer;
    if (!listed?.captionTracks?.length) return { cues: [], why: playabilityStatus?.status === "OK" ? "none" : "unfetched" };
    const track = spokenTrack(listed);
    if (!track) return { cues: [], why: "language" };
    const url = new URL(track.baseUrl, location.origin);
    // Without the token such an address answers with nothing, and others sometimes do.
    const needsToken = /\bxp[ev]\b/.test(url.searchParams.getAll("exp").join());
    const plain = !needsToken && await cuesAt(url).catch(() => null);
    return { cues: plain || await cuesAt(await withToken(url, id)), why: "none" };
  }

  async function cuesAt(url) {
    if (url.origin !== location.origin) throw new Error("The captions are on another site.");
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
    /** `{cues, why}`. With no cues, `why` is "none", "unfetched" or "language". */
    captions: () => captions(videoId()).catch(() => ({ cues: [], why: "unfetched" })),
  };
})();
