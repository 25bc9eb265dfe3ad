// Taking part: voting, suggesting a source, appealing.

import { account, act, isSignedIn } from "../account.js";
import { attempts } from "../api.js";
import { button, fill, h } from "../dom.js";
import { choices, dialog, field, form, problemNotice, toast, waiting } from "../forms.js";
import { ensureSignedIn } from "../gate.js";
import { problemText } from "../problems.js";
import { address } from "../route.js";
import { clock, dateAndTime, number, t } from "../text.js";
import { sourceView, thanks } from "./source.js";

const MAX_APPEAL = 2000;
// In `reading.votes`, in place of a vote: the reader suggested this source.
const THEIRS = "theirs";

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

function about(passage) {
  return passage && h("p.message", h("span.time", clock(passage.start)), " ", h("bdi", passage.claim));
}

export function adultForm(then) {
  const statement = h("div.choices", h("label", h("input", { type: "checkbox", required: true }), t("I am 18 or older.")));
  return form([h("p", t("Only adults can suggest sources. We keep your answer, and ask for no proof.")), statement],
    t("Confirm"), async () => then(await act("POST", "/v1/me/adult")));
}

export async function suggest(passage, reading) {
  if (!(await ensureSignedIn())) return;
  const box = dialog(t("Suggest a source"));
  box.show(waiting());
  try {
    const [me, { left }] = await Promise.all([account(), act("GET", "/v1/suggestions/allowance")]);
    const ask = () => box.show(about(passage), suggestionForm(passage, reading, box, left));
    if (me.adult) ask();
    else box.show(adultForm(ask));
  } catch (error) {
    box.show(problemNotice(error));
  }
}

function suggestionForm(passage, reading, box, left) {
  const allowance = h("span");
  const showLeft = (n) => fill(allowance, t("An approved publisher’s page. We read it before it is shown. Checks left today: {n}.", { n }));
  const fields = [
    field(t("Link to the publication"), { name: "url", type: "url" }, showLeft(left)),
    choices(t("What does it say?"), "stance", { supports: t("It supports the claim"), contradicts: t("It contradicts the claim") }),
  ];
  return form(fields, t("Check and add it"), async (values) => {
    const source = await act("POST", "/v1/suggestions", { ...values, video_id: reading.videoId, passage_id: passage.id }).catch(async (error) => {
      await act("GET", "/v1/suggestions/allowance").then((now) => showLeft(now.left), () => {});
      throw error;
    });
    reading.votes.set(source.id, THEIRS);
    reading.expectChange();
    box.show(h("p", thanks(source, passage)), sourceView(source));
  });
}

// What was typed and not sent, by what it is about, for a dialog that is closed by mistake.
const drafts = new Map();
addEventListener("account", () => drafts.clear());

/** Without a passage, it is about the whole report. `fixed` has `abuse`, and perhaps a `source_id`. */
export async function appeal(reading, passage, fixed = {}) {
  if (!(await ensureSignedIn())) return;
  const box = dialog(fixed.abuse ? t("Report abuse") : t("Appeal"));
  const name = JSON.stringify([reading.videoId, passage?.id, fixed]);
  const draft = drafts.get(name) ?? { text: "", keyFor: attempts() };
  drafts.set(name, draft);
  const cited = (passage?.sources ?? []).map((source) => [source.id, `${source.publisher}, ${source.title}`]);
  const text = field(t("What is wrong?"), { name: "text", rows: 4, maxlength: MAX_APPEAL, oninput: ({ target }) => (draft.text = target.value) },
    t("Only you and the moderators see this."));
  text.querySelector("textarea").value = draft.text;
  const fields = [
    cited.length > 0 && choices(t("It is about"), "source_id", { "": t("The passage as a whole"), ...Object.fromEntries(cited) }),
    !fixed.abuse && choices(t("I write as"), "capacity", { viewer: t("A viewer"), educator: t("An educator"), creator: t("The video’s creator") }),
    text,
  ];
  box.show(about(passage), form(fields, fixed.abuse ? t("Send it") : t("Send the appeal"), async ({ source_id: source, ...values }) => {
    const body = { capacity: "viewer", ...values, video_id: reading.videoId, passage_id: passage?.id, source_id: source || null, ...fixed };
    const sent = await act("POST", "/v1/appeals", body, draft.keyFor(body));
    drafts.delete(name);
    box.show(
      h("p", t("It is sent. A moderator should look at it by {date}.", { date: dateAndTime(sent.due_at) })),
      h("p", h("a", { href: address({ page: "account" }) }, t("The outcome will be in your account."))));
  }));
}
