// Teen mode's answers. They outlive a reload and a change of language, and nothing else.

const KEY = "claimline.1.answers";
let kept = null;

/** `get`, `has`, `set` and `clear`, by passage. */
export function answersFor(videoId) {
  if (kept?.videoId !== videoId) kept = { videoId, answers: new Map(kept ? [] : afterReload(videoId)) };
  const { answers } = kept;
  return {
    get: (id) => answers.get(id),
    has: (id) => answers.has(id),
    set: (id, words) => save({ videoId, answers: [...answers.set(id, words)] }),
    clear() {
      answers.clear();
      save(null);
    },
  };
}

/** Whoever opens the link afresh in this tab is the next pupil. */
function afterReload(videoId) {
  try {
    const saved = JSON.parse(sessionStorage.getItem(KEY));
    if (performance.getEntriesByType("navigation")[0]?.type === "reload" && saved?.videoId === videoId) return saved.answers;
  } catch {
    // Storage is blocked, so nothing was saved.
  }
  save(null);
  return [];
}

function save(value) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(value));
  } catch {
    // They then last until the page is closed.
  }
}
