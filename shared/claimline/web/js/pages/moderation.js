// The moderators' queue and their log.

import { account, act, isSignedIn } from "../account.js";
import { Problem } from "../api.js";
import { button, facts, h } from "../dom.js";
import { pages } from "../forms.js";
import { decide, remedyName } from "../moderation/deciding.js";
import { personName, reviewSource } from "../moderation/review.js";
import { rule, undoButton } from "../moderation/rulings.js";
import { toggles } from "../moderation/switches.js";
import { address, redraw } from "../route.js";
import { dateAndTime, t, told } from "../text.js";
import { caseLink, signedOut } from "./account.js";

export async function moderationPage() {
  const title = t("Moderation");
  if (!isSignedIn()) return signedOut(title);
  if (!(await account()).roles.includes("moderator")) throw new Problem("forbidden", "", 403);
  const list = (name) => (query) => act("GET", `/v1/moderation/${name}?${query}`);
  const element = h("div.sheet.page",
    h("h1", title),
    h("section", h("h2", t("Queue")), pages(list("queue"), ({ cases }) => cases.map(caseView), t("Nothing is waiting."))),
    h("section", h("h2", t("Log")), pages(list("log"), ({ actions }) => actions.map(actionView), t("Nothing has been done yet."))));
  return { title, element };
}

function groundName(kind, capacity) {
  return {
    source_disputed: t("Readers dispute a source"),
    turned_orange: t("A reader’s source turned it orange"),
    disagrees_with_colour: t("A reader’s source disagrees with its colour"),
    awaits_ruling: t("Readers offer a source where the colour is withdrawn"),
    abuse: t("Reported as abuse"),
    voting_group: t("Accounts that vote together"),
  }[kind] ?? {
    viewer: t("Appeal from a viewer"),
    educator: t("Appeal from an educator"),
    creator: t("Appeal from someone writing as the creator"),
  }[capacity] ?? t("Appeal");
}

function sourceLine(source) {
  return source && h("p.small", t("Source"), " ", h("bdi", `${source.publisher}, ${source.title}`));
}

function groupView({ members, sources }) {
  return [
    h("h3", t("These accounts count as one: {n}", { n: members.length })),
    h("details", h("summary", t("Members")), members.map((each) => h("p.actions", h("bdi", personName(each)), toggles.banned(each, redraw)))),
    h("details", h("summary", t("Sources on which they took one side")), sources.map((each) => h("p.actions",
      h("a", { href: address({ video: each.video_id }), dir: "auto" }, `${each.publisher}, ${each.title}`),
      button(t("Review the source"), () => reviewSource(each.source_id, redraw))))),
  ];
}

function caseView(item) {
  return h("article.entry",
    item.group ? groupView(item.group) : caseLink({ ...item, ...item.now }),
    facts(new Date(item.due_at) < Date.now() && h("b", t("Overdue")), groundName(item.kind, item.capacity),
      item.sender && t("From {name}", { name: personName(item.sender) }), item.video_title && h("bdi", item.video_title),
      t("Due {date}", { date: dateAndTime(item.due_at) })),
    sourceLine(item.source),
    item.text && h("p.message", { dir: "auto" }, item.text),
    h("div.actions",
      button(t("Decide"), () => decide(item.id, redraw), { class: ["primary"] }),
      item.now && button(t("Make a ruling"), () => rule(item.video_id, item.now.passage_id, redraw)),
      item.source_id && button(t("Review the source"), () => reviewSource(item.source_id, redraw)),
      item.sender && toggles.banned(item.sender, redraw),
      !item.group && toggles.takenDown(item.video_id, !item.taken_down, redraw)));
}

function actionView(action) {
  const { kind, video_id: video, passage_id: passage, source_id: source, account: who, outcome } = action;
  const [name, undo] = {
    source_removed: [t("Source removed"), () => toggles.removed(source, false, redraw)],
    source_restored: [t("Source restored")],
    source_locked: [t("Voting closed"), () => toggles.locked(source, false, redraw)],
    source_unlocked: [t("Voting reopened")],
    passage_corrected: [t("Passage corrected")],
    ruling: [t("Ruling")],
    ruling_undone: [t("Ruling undone")],
    report_taken_down: [t("Report taken down"), () => toggles.takenDown(video, false, redraw)],
    report_put_back: [t("Report put back")],
    account_banned: [t("Account banned"), () => toggles.banned(who, redraw)],
    ban_lifted: [t("Ban lifted")],
    appeal_upheld: [t("Appeal upheld")],
    case_closed: [outcome === "upheld" ? t("Case upheld") : t("Case rejected")],
  }[kind] ?? [kind];
  return h("article.entry",
    h("p", h("b", name), " ", h("bdi", who?.name ?? action.claim), action.undone && [" ", h("b", t("[Since undone]"))]),
    facts(dateAndTime(action.at), action.moderator.name, action.case_kind && groundName(action.case_kind), action.remedy && remedyName(action.remedy),
      video && h("a", { href: address({ video, passage }), dir: "auto" }, action.video_title || t("Report"))),
    sourceLine(action.source),
    h("p.message", { dir: "auto" }, (kind.startsWith("ruling") || !action.reason) && action.said ? told(action.said, "text") : action.reason),
    action.in_force && (undo?.() ?? undoButton(action.id, redraw)));
}
