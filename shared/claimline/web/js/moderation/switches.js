// What a moderator can turn on and off. Each asks for a reason, which goes in the log.

import { send } from "../account.js";
import { button, h } from "../dom.js";
import { dialog, field, form, toast } from "../forms.js";
import { t } from "../text.js";

export const MAX_WORDS = 2000;

export function path(...parts) {
  return `/v1/moderation/${parts.map(encodeURIComponent).join("/")}`;
}

export function words(label, name, hint) {
  return field(label, { name, rows: 3, maxlength: MAX_WORDS }, hint);
}

export function reasonField(isPublic) {
  return words(t("Reason"), "reason", isPublic ? t("It is published with the report.") : t("Only moderators see it."));
}

/** `then` brings the page that asked up to date. */
export function done(then, said = t("Done, and logged.")) {
  for (const open of document.querySelectorAll("dialog")) open.close();
  toast(said);
  return then();
}

function ask(title, where, on, isPublic, then, about) {
  dialog(title).show(form([about, reasonField(isPublic)], title, async ({ reason }) => {
    const { headers } = await send("PUT", path(...where), { on, reason });
    await done(then, headers.get("Claimline-Changed") === "false" ? t("That was already so. Nothing was changed or logged.") : undefined);
  }));
}

function toggle(title, ...rest) {
  return button(title, () => ask(title, ...rest));
}

export const toggles = {
  removed: (id, on, then) => toggle(on ? t("Remove the source") : t("Restore the source"), ["sources", id, "removed"], on, true, then),
  locked: (id, on, then) => toggle(on ? t("Close voting") : t("Reopen voting"), ["sources", id, "locked"], on, true, then),
  takenDown: (id, on, then) => toggle(on ? t("Take the report down") : t("Put the report back"), ["videos", id, "taken-down"], on, false, then),
  banned: ({ id, name, banned }, then) => toggle(banned ? t("Lift the ban") : t("Ban"), ["accounts", id, "banned"], !banned, false, then, h("p", banned
    ? t("{name} will be able to take part again, and their votes will count.", { name })
    : t("{name} will not be able to vote, suggest or appeal, and their votes will stop counting.", { name }))),
};

export function takeDown(videoId, then) {
  ask(t("Take the report down"), ["videos", videoId, "taken-down"], true, false, then);
}
