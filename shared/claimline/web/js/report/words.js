// What the report's codes are called. Functions, since the language can change.

import { h } from "../dom.js";
import { clock, t } from "../text.js";
import { isCheckable } from "./nearby.js";

export { isCheckable };

export const COLOURS = ["green", "orange", "grey"];
const MARKS = { green: "✓", orange: "!", grey: "–" };

export function chip(colour, words) {
  return h("span.label", { class: [colour] }, h("span.mark", { "aria-hidden": "true" }, MARKS[colour]), h("span", words));
}

export function colourName(colour) {
  return { green: t("Backed"), orange: t("Challenged"), grey: t("Unsettled") }[colour];
}

export function kindName(kind) {
  return {
    fact: t("Statement of fact"),
    opinion: t("Opinion"),
    prediction: t("Prediction"),
    speculation: t("Speculation"),
    satire: t("Satire"),
    personal: t("Personal account"),
    question: t("Question"),
  }[kind] ?? t("No claim");
}

export function isOpen(passage) {
  return isCheckable(passage) && passage.colour === "grey" && !passage.signed_off;
}

export function passageLabel(passage) {
  return isCheckable(passage) ? claimLabel(passage) : kindName(passage.kind !== "fact" && passage.kind);
}

/** The one phrase that a passage or a card leads with. The verdict and its confidence are details. */
export function claimLabel({ colour, label, check, signed_off: signedOff }) {
  if (signedOff) return t("Signed off");
  if (colour === "grey" && ["pending", "search_unavailable", "out_of_time"].includes(check)) return t("Not checked yet");
  return {
    "green supported": t("Backed by sources"),
    "green plausible_unproven": t("Backed by one source"),
    "orange contradicted": t("Contradicted"),
    "orange misleading": t("Misleading"),
    "orange plausible_unproven": t("Experts disagree"),
    "orange could_not_verify": t("Sources disagree"),
  }[`${colour} ${label}`] ?? t("Unsettled");
}

export function verdictLine({ verdict, confidence }) {
  const verdicts = { TRUE: t("Verdict: true"), FALSE: t("Verdict: false"), CONTESTED: t("Verdict: contested") };
  const levels = { HIGH: t("high confidence"), MEDIUM: t("medium confidence"), LOW: t("low confidence") };
  return [verdicts[verdict] ?? t("Verdict: unverifiable"), levels[confidence]].filter(Boolean).join(", ");
}

export function stanceName(stance) {
  return { supports: t("Supports"), contradicts: t("Contradicts"), qualifies: t("Qualifies") }[stance];
}

export function signalName(kind) {
  return {
    emotional_language: t("Emotional language"),
    framing: t("Framing"),
    music_against_picture: t("Music against picture"),
    missing_context: t("Missing context"),
    synthetic_suspected: t("Suspected synthetic footage"),
  }[kind] ?? kind;
}

export function axisName(axis) {
  return {
    harm: t("Harm potential"),
    factuality: t("Factuality risk"),
    persuasion: t("Persuasion intensity"),
    context: t("Missing context"),
  }[axis];
}

export function bandName(band) {
  return {
    "Too little checked to say": t("Too little checked to say"),
    Routine: t("Routine"),
    "Worth a closer look": t("Worth a closer look"),
    "Be careful": t("Be careful"),
  }[band] ?? t("Not assessed");
}

export function shownBand({ risk, passages, score }) {
  const band = risk.shown_band ?? risk.band;
  // An earlier release published reports that were Routine despite an orange claim, or with no claim.
  if (band === "Routine" && score?.checkable === 0) return bandName("Too little checked to say");
  return bandName(band === "Routine" && passages.some(({ colour }) => colour === "orange") ? "Worth a closer look" : band);
}

/** Why a candidate was set aside, for the research trail. */
export function reasonName(reason) {
  return {
    invalid_url: t("Not a web address"),
    not_approved: t("Not an approved publisher"),
    audio_or_video: t("Audio or video"),
    social_media: t("Social media"),
    user_content: t("A blog, forum or personal page"),
    no_publisher: t("Not a work with its own title"),
    unreadable: t("Could not be read"),
    not_found: t("Not found"),
    retracted: t("Retracted"),
    personal_testimony: t("Personal testimony"),
    echo_of_speaker: t("Only repeats the speaker"),
    reaction_to_video: t("A reaction to this video"),
    no_stance: t("Takes no side"),
    wrong_stance: t("Takes another side"),
    no_receipt: t("No sentence to quote"),
    figures: t("Its figures say otherwise"),
    another_measure: t("Measures something else"),
    stale_source: t("From another time"),
    close_call: t("Too close to call"),
    duplicate: t("Counts as one with another source"),
    outranked: t("Stronger sources were kept"),
    dissent: t("Disagrees with the majority"),
    not_read: t("Not read"),
  }[reason] ?? reason;
}

/** A draft's times are only estimates, so its passages go by their lines. */
export function placeOf({ line, line_unit, start }) {
  if (!line) return clock(start);
  const n = String(line);
  return { page: t("Page {n}", { n }), paragraph: t("Paragraph {n}", { n }) }[line_unit] ?? t("Line {n}", { n });
}
