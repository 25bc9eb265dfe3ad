// Looking into a source, and deciding a case.

import { act } from "../account.js";
import { button, facts, h, table } from "../dom.js";
import { choices, field, form, loaded, pages, shownWhen } from "../forms.js";
import { sourceView } from "../report/source.js";
import { dateAndTime, t } from "../text.js";
import { currentPassage, rule } from "./rulings.js";
import { done, path, toggles, words } from "./switches.js";

export function personName({ name, banned }) {
  return banned ? t("{name} (banned)", { name }) : name;
}

export function reviewSource(id, then) {
  const file = (query = "") => act("GET", `${path("sources", id)}?${query}`);
  const row = ({ account, value, at }) => [personName(account), value > 0 ? t("For") : t("Against"), dateAndTime(at), toggles.banned(account, then)];
  const votersView = ({ voters }) => (voters.length ? table([t("Account"), t("Vote"), t("Date"), t("Action")], voters.map(row)) : []);
  return loaded(t("Review the source"), async () => {
    const { source, removed, author } = await file();
    return [
      sourceView(source),
      author && h("div.actions", facts(t("Suggested by {name}", { name: personName(author) })), toggles.banned(author, then)),
      h("div.actions", toggles.removed(id, !removed, then), toggles.locked(id, !source.locked, then)),
      pages(file, votersView, t("Nobody has voted on it.")),
    ];
  });
}

export function decide(item, then) {
  return loaded(t("Decide"), async () => {
    const isAppeal = item.kind === "appeal";
    const passage = isAppeal && item.passage_id && (await currentPassage(item.video_id, item.passage_id).catch(() => null));
    const corrected = passage && passage.corrections?.some((each) => !each.undone && new Date(each.at) >= new Date(item.sent_at));
    const outcomes = choices(t("Outcome"), "outcome", item.kind === "voting_group"
      ? { rejected: t("Reject: count them separately"), upheld: t("Uphold: they count as one") }
      : { rejected: t("Reject: the assessment stands"), upheld: t("Uphold: it was wrong") });
    const upheld = [
      words(t("Public correction"), "correction", t("It is published with the report.")),
      passage && !corrected && remedy(item, passage, then),
    ];
    const fields = [
      corrected && h("p.notice", t("The passage has been corrected since this appeal was sent.")),
      outcomes,
      item.account_id ? words(t("Reply to the sender"), "reply") : words(t("Reason"), "reply", t("Only moderators see it.")),
      isAppeal && shownWhen(outcomes, "upheld", upheld),
    ];
    return form(fields, t("Close the case"), async (values) => {
      const { outcome, reply, correction, no_change_because: because } = values;
      await act("PUT", path("cases", item.id, "decision"), { outcome, reply, correction, no_change_because: because });
      await done(then);
    });
  });
}

/** An upheld appeal changes its passage, or says why it need not. */
function remedy(item, passage, then) {
  const ways = choices(t("What happens to the passage?"), "remedy", {
    ...(passage.colour !== "grey" && { withdraw: t("Withdraw its colour") }),
    none: t("It needs no change"),
  });
  const ruleFirst = () => rule(item.video_id, item.passage_id, () => decide(item, then));
  return [
    ways,
    shownWhen(ways, "none", field(t("Why not?"), { name: "no_change_because" }, t("It is published with the report."))),
    h("p", button(t("Make another ruling first"), ruleFirst)),
  ];
}
