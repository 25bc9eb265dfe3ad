// Taking part: voting, and the ways to suggest a source or appeal.

import { act, isSignedIn } from "../account.js";
import { button, h } from "../dom.js";
import { dialog, field, toast } from "../forms.js";
import { ensureSignedIn } from "../gate.js";
import { problemText } from "../problems.js";
import { number, t } from "../text.js";

// In `reading.votes`, in place of a vote: the reader suggested this source.
export const THEIRS = "theirs";

/** This request names both the account and the video, so it is made only where it could find something. */
export async function loadVotes(reading) {
  const touched = (source) => source.origin === "community" || source.votes.up + source.votes.down > 0;
  const { passages, unplaced_sources: unplaced } = reading.report;
  if (!isSignedIn() || ![...passages.flatMap(({ sources }) => sources), ...unplaced].some(touched)) return reading.redraw();
  const own = await act("GET", `/v1/me/votes?${new URLSearchParams({ video_id: reading.videoId })}`).catch(() => null);
  for (const [id, value] of Object.entries(own?.votes ?? {})) if (!reading.votes.has(id)) reading.votes.set(id, value);
  for (const id of own?.suggested ?? []) reading.votes.set(id, THEIRS);
  reading.redraw();
}

export function voting(source, reading) {
  if (source.state !== "verified") return null;
  const own = reading.votes.get(source.id);
  const { up, down } = source.votes;
  if (source.locked || own === THEIRS) {
    const why = source.locked ? t("A moderator has closed voting.") : t("You suggested this source.");
    return h("p.votes.small", t("Votes: {up} for, {down} against.", { up, down }), " ", why, " ", sourceTools(source, reading));
  }
  const choice = (value, words) => button(words, () => vote(source, own === value ? 0 : value, reading),
    { "aria-pressed": String(own === value), "data-key": `vote${value}-${source.id}` });
  return h("div.votes", { role: "group", "aria-label": t("Is {publisher} a good source for this?", source) },
    choice(1, t("Good source · {n}", { n: up })), choice(-1, t("Poor source · {n}", { n: down })), weighted(source), sourceTools(source, reading));
}

function weighted({ votes }) {
  return votes.weighted !== undefined && h("span.small", t("By standing: {n}", { n: number(votes.weighted, { signDisplay: "exceptZero" }) }));
}

function sourceTools(source, reading) {
  // After a ban, the totals follow only once the votes have been counted again.
  const review = async () => (await import("../moderation/review.js")).reviewSource(source.id, reading.expectChange);
  return [
    source.origin === "community" && button(t("Report abuse"), () => appeal(reading, null, { abuse: true, source_id: source.id }), { class: ["plain"] }),
    reading.moderator && button(t("Review the source"), review, { class: ["plain"] }),
  ];
}

async function vote(source, value, reading) {
  if (!(await ensureSignedIn())) return;
  try {
    await act("PUT", `/v1/votes/${encodeURIComponent(source.id)}`, { value });
  } catch (error) {
    return toast(problemText(error));
  }
  reading.votes.set(source.id, value);
  reading.redraw();
  reading.expectChange();
  toast(value ? t("Your vote is in. The totals follow in a few seconds.") : t("Your vote is withdrawn."));
}

export function participation(passage, reading, link) {
  const tool = (name, words, onclick) => button(words, onclick, { class: ["plain"], "data-key": `${name}-${passage.id}` });
  return h("div.tools",
    tool("suggest", t("Suggest a source"), () => suggest(passage, reading)),
    tool("appeal", t("Appeal"), () => appeal(reading, passage)),
    tool("link", t("Copy link"), () => copy(location.origin + link)));
}

export async function copy(link, label = t("Link to this passage")) {
  try {
    await navigator.clipboard.writeText(link);
    toast(t("The link is copied."));
  } catch {
    // There is no clipboard without https, or without the reader's leave.
    dialog(t("Copy link")).show(field(label, { value: link, readonly: true }));
  }
}

// The forms are fetched when they are first wanted: most readers only read.
const suggest = async (...about) => (await import("./sending.js")).suggest(...about);
export const appeal = async (...about) => (await import("./sending.js")).appeal(...about);
