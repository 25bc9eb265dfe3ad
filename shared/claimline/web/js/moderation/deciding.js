// Deciding a case. The server says which remedies apply, and what the decision changed.

import { act } from "../account.js";
import { button, h } from "../dom.js";
import { choices, field, form, loaded, shownWhen } from "../forms.js";
import { t, told } from "../text.js";
import { rule } from "./rulings.js";
import { MAX_WORDS, done, path, words } from "./switches.js";

const PUBLIC = ["withdraw_colour", "withdraw_source", "count_source", "remove_source"];

export function remedyName(remedy) {
  return {
    withdraw_colour: t("Withdraw its colour"),
    withdraw_source: t("Stop the source counting"),
    count_source: t("Count the reader’s source"),
    remove_source: t("Remove the source"),
    take_down: t("Take the report down"),
    count_as_one: t("Go on counting them as one"),
    already_changed: t("Keep the change that has been made since"),
    no_change: t("It needs no change"),
  }[remedy] ?? remedy;
}

export function decide(id, then) {
  return loaded(t("Decide"), async () => {
    const item = await act("GET", path("cases", id));
    if (item.outcome) return h("p.empty", t("This case has been decided, or has lapsed."));
    const outcomes = choices(t("Outcome"), "outcome", outcomeNames(item.kind));
    const fields = [
      subject(item),
      outcomes,
      shownWhen(outcomes, "upheld", remedyFields(item, then)),
      item.account_id ? words(t("Reply to the sender"), "reply") : words(t("Reason"), "reply", t("Only moderators see it.")),
    ];
    return form(fields, t("Close the case"), async ({ correction, ...values }) => {
      const decided = await act("PUT", path("cases", id, "decision"), { ...values, correction: correction?.trim() || undefined });
      await done(then, [t("The case is closed."), " ", told(decided, "changed")]);
    });
  });
}

function outcomeNames(kind) {
  return {
    voting_group: { rejected: t("Reject: count them separately"), upheld: t("Uphold: they count as one") },
    abuse: { rejected: t("Reject: it is not abuse"), upheld: t("Uphold: it is abuse") },
    awaits_ruling: { rejected: t("Reject: it stays grey"), upheld: t("Uphold: the source is good") },
  }[kind] ?? { rejected: t("Reject: the assessment stands"), upheld: t("Uphold: it was wrong") };
}

/** As it stands now, which after a new analysis may not be as it was when the case was opened. */
function subject({ now, source, remedies }) {
  const colours = { green: t("It is green now."), orange: t("It is orange now."), grey: t("It is grey now.") };
  return [
    now?.claim && h("p.message", h("bdi", now.claim), " ", h("b", colours[now.colour])),
    source && h("p.small", t("Source"), " ", h("bdi", `${source.publisher}, ${source.title}`)),
    remedies.includes("already_changed") && h("p.notice", t("The passage has been corrected since this appeal was sent.")),
  ];
}

function remedyFields({ id, kind, remedies, now, video_id: videoId }, then) {
  const ways = choices(t("What changes?"), "remedy", Object.fromEntries(remedies.map((each) => [each, remedyName(each)])));
  const published = t("It is published with the report.");
  const optional = field(t("Public reason, if any"), { name: "correction", rows: 2, maxlength: MAX_WORDS, required: false }, published);
  return [
    ways,
    shownWhen(ways, "no_change", field(t("Why not?"), { name: "no_change_because", maxlength: MAX_WORDS }, published)),
    kind === "appeal" ? words(t("Public correction"), "correction", published) : shownWhen(ways, PUBLIC, optional),
    kind === "appeal" && now && h("p", button(t("Make another ruling first"), () => rule(videoId, now.passage_id, () => decide(id, then)))),
  ];
}
