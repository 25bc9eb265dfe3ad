// Teen mode: the reader answers first, and sees the colour after.

import { h } from "../dom.js";
import { t, told } from "../text.js";

/** The answer is only ever shown back to the reader; it is not sent or stored. */
export function questionForm(question, key, onAnswer) {
  const input = h("input", {
    required: true, pattern: ".*\\S.*", autocomplete: "off", placeholder: t("A few words will do"), "data-key": `answer-${key}`,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    input.focus();
    onAnswer(input.value.trim());
  };
  return h("form.ask", { onsubmit },
    h("label", h("span.question", question), input),
    h("button", t("Show what the sources say")));
}

export function summaryView(phrases) {
  return h("details.overview",
    h("summary", t("The whole video, in a few words")),
    phrases.map((phrase) => h("p", told(phrase, "text"))));
}

const KEY = "claimline.1.answers";
let kept = null;

/** `get`, `has`, `set` and `clear`, by passage. Answers outlive a reload and a change of language, and nothing else. */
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
