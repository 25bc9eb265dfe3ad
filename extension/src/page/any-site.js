// What can be known of any page: its likeliest video, and that video's text track.

globalThis.claimlineAnySite ??= (() => {
  const TRACK_WAIT_MS = 3000;

  function video() {
    const rank = (each) => each.clientWidth * each.clientHeight * (each.paused ? 1 : 100);
    return [...document.querySelectorAll("video")].sort((one, other) => rank(other) - rank(one))[0];
  }

  async function captions(element) {
    const tracks = [...(element?.textTracks ?? [])].filter(({ kind }) => kind === "captions" || kind === "subtitles");
    if (!tracks.length) return { cues: [], why: "none" };
    // Captions are in the language spoken. Subtitles may be translations, whichever is showing.
    const inOneLanguage = (some) => new Set(some.map(({ language }) => language.split("-")[0])).size === 1;
    const spoken = [tracks.filter(({ kind }) => kind === "captions"), tracks].find(inOneLanguage);
    if (!spoken) return { cues: [], why: "language" };
    const track = spoken.find(({ mode }) => mode === "showing") ?? spoken[0];
    // A track that is off has not been loaded.
    if (track.mode === "disabled") track.mode = "hidden";
    const source = [...element.querySelectorAll("track")].find((each) => each.track === track);
    if (source && source.readyState < HTMLTrackElement.LOADED) {
      await new Promise((resolve) => {
        for (const name of ["load", "error"]) source.addEventListener(name, resolve, { once: true });
        setTimeout(resolve, TRACK_WAIT_MS);
      });
    }
    const cues = Array.from(track.cues ?? [], (cue) => ({ start: cue.startTime, end: cue.endTime, text: cue.getCueAsHTML().textContent }));
    return { cues, why: source && source.readyState !== HTMLTrackElement.LOADED ? "unfetched" : "none" };
  }

  return { video, captions };
})();
