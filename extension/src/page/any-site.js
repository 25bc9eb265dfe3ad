// What can be known of any page: its likeliest video, and that video's text track.

globalThis.claimlineAnySite ??= (() => {
  const TRACK_WAIT_MS = 3000;

  function video() {
    const rank = (each) => each.clientWidth * each.clientHeight * (each.paused ? 1 : 100);
    return [...document.querySelectorAll("video")].sort((one, other) => rank(other) - rank(one))[0];
  }

  async function captions(element) {
    const tracks = [...(element?.textTracks ?? [])].filter(({ kind }) => kind === "captions" || kind === "subtitles");
    const track = tracks.find(({ mode }) => mode === "showing") ?? tracks[0];
    if (!track) return [];
    // A track that is off has not been loaded.
    if (track.mode === "disabled") track.mode = "hidden";
    const source = [...element.querySelectorAll("track")].find((each) => each.track === track);
    if (source && source.readyState < HTMLTrackElement.LOADED) {
      await new Promise((resolve) => {
        for (const name of ["load", "error"]) source.addEventListener(name, resolve, { once: true });
        setTimeout(resolve, TRACK_WAIT_MS);
      });
    }
    return Array.from(track.cues ?? [], (cue) => ({ start: cue.startTime, end: cue.endTime, text: cue.getCueAsHTML().textContent }));
  }

  return { video, captions };
})();
