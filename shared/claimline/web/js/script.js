// The script that is being pasted. It stays in this tab until it is emptied or its writer signs out.

const KEY = "claimline.1.script";
const TITLE_CHARS = 60;
let text = null;

export function keptScript() {
  try {
    return text ?? sessionStorage.getItem(KEY) ?? "";
  } catch {
    return "";
  }
}

export function keepScript(typed) {
  text = typed;
  try {
    // First, so that one too long to store does not leave an older one in its place.
    sessionStorage.removeItem(KEY);
    if (typed) sessionStorage.setItem(KEY, typed);
  } catch {
    // It then lasts until the page is loaded again.
  }
}

/** Its heading, or else its first words. */
export function titleOf(script) {
  const heading = /^\s*#+ +(.+)/.exec(script)?.[1];
  if (heading) return heading;
  const isSpoken = (line) => /\p{L}/u.test(line) && !/^(WEBVTT|Kind:|Language:)|-->/.test(line);
  const first = script.slice(0, 5000).split("\n").find(isSpoken) ?? "";
  const letters = [...first.replace(/^[\s>*-]+/, "").replace(/\s+/g, " ").trim()];
  return letters.length <= TITLE_CHARS ? letters.join("") : `${letters.slice(0, TITLE_CHARS).join("").replace(/ \S*$/, "")}…`;
}
