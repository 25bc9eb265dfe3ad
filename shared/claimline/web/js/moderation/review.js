// Looking into a source: who suggested it, and who voted.

import { act } from "../account.js";
import { facts, h, table } from "../dom.js";
import { loaded, pages } from "../forms.js";
import { sourceView } from "../report/source.js";
import { dateAndTime, t } from "../text.js";
import { path, toggles } from "./switches.js";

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
