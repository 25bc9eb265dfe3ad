// What a report says about a moment. It touches no page; method/views/moment.py is its twin.

export const BEFORE = 60;
export const AFTER = 10;
const MAX_CLAIMS = 5;
// Players and listings round a length differently.
const LENGTH_TOLERANCE = 2;
const ROUGH_SHARE = 0.1;

export function isCheckable(passage) {
  return passage.kind === "fact" && Boolean(passage.claim);
}

/** The latest to have begun. */
export function passageAt(passages, seconds) {
  const start = passages.findLast((passage) => passage.start <= seconds)?.start;
  return passages.find((passage) => passage.start === start);
}

/** The likeliest first: one whose printed time this is, then back in time, then what follows. */
export function claimsAt(passages, at) {
  const group = ({ start }) => (Math.floor(start) === Math.floor(at) ? 0 : start <= at ? 1 : 2);
  const near = passages
    .filter((passage) => isCheckable(passage) && passage.start <= at + AFTER && passage.end >= at - BEFORE)
    .sort((one, other) => group(one) - group(other) || Math.abs(one.start - at) - Math.abs(other.start - at));
  const said = near.map((passage) => passage.repeat_of ?? passage.id);
  return near.filter((_, index) => said.indexOf(said[index]) === index).slice(0, MAX_CLAIMS);
}

/** Whether something that lasts `seconds` can be the video that was analysed. */
export function lengthFits({ duration, duration_source: source }, seconds) {
  if (!duration || !Number.isFinite(seconds)) return true;
  const rough = Math.max(BEFORE, duration * ROUGH_SHARE);
  // A video goes on after its last caption, and an estimate or a model errs either way.
  const [under, over] = { captions: [AFTER, rough], estimated: [rough, rough], model: [rough, rough] }[source] ?? [LENGTH_TOLERANCE, LENGTH_TOLERANCE];
  return duration - under <= seconds && seconds <= duration + over;
}
