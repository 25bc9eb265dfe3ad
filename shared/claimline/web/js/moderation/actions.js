// What a moderator can do. Every action asks for a reason, which goes in the log.

import { act } from "../account.js";
import { newKey, read } from "../api.js";
import { button, facts, h, table } from "../dom.js";
import { choices, dialog, field, form, pages, problemNotice, toast, waiting } from "../forms.js";
import { sourceView } from "../report/source.js";
import { kindName } from "../report/words.js";
import { redraw } from "../route.js";
import { dateAndTime, t } from "../text.js";

const MAX_WORDS = 2000;
const KINDS = ["fact", "opinion", "prediction", "speculation", "satire", "personal", "question", "none"];

function path(...parts) {
  return `/v1/moderation/${parts.map(encodeURIComponent).join("/")}`;
}

function words(label, name, hint) {
  return field(label, { name, rows: 3, maxlength: MAX_WORDS }, hint);
}

function reasonField(isPublic) {
  return words(t("Reason"), "reason", isPublic ? t("It is published with the report.") : t("Only moderators see it."));
}

function done() {
  toast(t("Done, and logged."));
  redraw();
}

function toggleButton(title, where, on, isPublic) {
  return button(title, () => dialog(title).show(form(reasonField(isPublic), title, async ({ reason }) => {
    await act("PUT", path(...where), { on, reason });
    done();
  })));
}

export const toggles = {
  removed: (id, on) => toggleButton(on ? t("Remove the source") : t("Restore the source"), ["sources", id, "removed"], on, true),
  locked: (id, on) => toggleButton(on ? t("Close voting") : t("Reopen voting"), ["sources", id, "locked"], on, true),
  takenDown: (id, on) => toggleButton(on ? t("Take the report down") : t("Put the report back"), ["videos", id, "taken-down"], on, false),
  banned: (id, on) => toggleButton(on ? t("Ban") : t("Lift the ban"), ["accounts", id, "banned"], on, false),
};

export function decide(item) {
  const isAppeal = item.kind === "appeal";
  const outcomes = choices(t("Outcome"), "outcome", { rejected: t("Reject: the assessment stands"), upheld: t("Uphold: it was wrong") });
  const correction = h("div", { hidden: true }, words(t("Public correction"), "correction", t("It is published with the report.")));
  const sync = () => {
    correction.hidden = correction.querySelector("textarea").disabled = !(isAppeal && outcomes.querySelector("[value=upheld]").checked);
  };
  outcomes.addEventListener("change", sync);
  sync();
  const fields = [
    h("p", t("A decision closes the case and changes no colour. Correct the passage or remove the source first.")),
    outcomes,
    isAppeal ? words(t("Reply to the sender"), "reply") : words(t("Reason"), "reply", t("Only moderators see it.")),
    correction,
  ];
  dialog(t("Decide")).show(form(fields, t("Close the case"), async (decision) => {
    await act("PUT", path("cases", item.id, "decision"), decision);
    done();
  }));
}

async function loaded(title, build) {
  const box = dialog(title);
  box.show(waiting());
  box.show(await build().catch(problemNotice));
}

export function reviewPassage({ video_id: videoId, passage_id: passageId }) {
  return loaded(t("Review the passage"), async () => {
    const { passages } = await read(`/v1/videos/${encodeURIComponent(videoId)}`);
    const passage = passages.find(({ id }) => id === passageId);
    if (!passage) return h("p.empty", t("The video has been analysed again, and this passage is gone."));
    const review = (source) => source.receipt && h("p.votes", button(t("Review the source"), () => reviewSource(source.id)));
    return [
      h("p.said", t("Said:"), " ", h("q", passage.quote)),
      passage.sources.map((source) => sourceView(source, null, review(source))),
      correctionForm(videoId, passage),
    ];
  });
}

function correctionForm(videoId, passage) {
  const seconds = (label, name) => field(label, { name, type: "number", min: 0, step: "any", value: passage[name] });
  const options = KINDS.map((kind) => h("option", { value: kind, selected: kind === passage.kind }, kindName(kind)));
  const fields = [
    field(t("Claim"), { name: "claim", value: passage.claim, required: false }),
    h("label.field", h("span", t("Kind")), h("select", { name: "kind" }, options)),
    h("div.pair", seconds(t("Starts at (seconds)"), "start"), seconds(t("Ends at (seconds)"), "end")),
    reasonField(true),
  ];
  const attempt = newKey();
  return form(fields, t("Correct it and check it again"), async ({ claim, kind, start, end, reason }) => {
    const edit = { claim: claim.trim() || null, kind, start: Number(start), end: Number(end), reason };
    await act("POST", path("videos", videoId, "passages", passage.id, "corrections"), edit, attempt);
    done();
  });
}

export function reviewSource(id) {
  const file = (query = "") => act("GET", `${path("sources", id)}?${query}`);
  return loaded(t("Review the source"), async () => {
    const { source, removed, author_id: author } = await file();
    return [
      sourceView(source),
      author && h("div.actions", facts(t("Suggested by {name}", { name: author })), toggles.banned(author, true)),
      h("div.actions", toggles.removed(id, !removed), toggles.locked(id, !source.locked)),
      pages(file, votersView, t("Nobody has voted on it.")),
    ];
  });
}

function votersView({ voters }) {
  const row = ({ account_id: id, value, counted, at }) =>
    [id, value > 0 ? t("For") : t("Against"), dateAndTime(at), toggles.banned(id, counted)];
  return voters.length ? table([t("Account"), t("Vote"), t("Date"), t("Action")], voters.map(row)) : [];
}
