// The claims of a moment, and the card of the one that the viewer picks.

import { act, howToConnect, isSignedIn } from "../js/account.js";
import { button, fill, h } from "../js/dom.js";
import { problemNotice, waiting } from "../js/forms.js";
import { cardView } from "../js/report/card.js";
import { AFTER, BEFORE, claimsAt } from "../js/report/nearby.js";
import { clock, t } from "../js/text.js";

/** `pick(claim)` is called with one of `claims`. */
export function claimList(claims, at, pick) {
  const time = clock(at);
  if (!claims.length) return h("p.empty", t("No claim of fact was made around {time}.", { time }));
  return [
    h("h2", t("Which claim, around {time}?", { time })),
    h("div.claims", claims.map((each) => button([h("span.time", clock(each.start)), h("bdi", each.claim)], () => pick(each)))),
  ];
}

export async function checkedClaim({ claim, context, speaker, unclear }) {
  if (!isSignedIn()) return howToConnect();
  return [h("h2.claim", { dir: "auto" }, claim), cardView(await act("POST", "/v1/checks", { claim, context, speaker, unclear }))];
}

function whyNoCaptions(why) {
  return {
    none: t("This video has no captions, so a moment cannot be checked."),
    unfetched: t("This video’s captions could not be fetched. Turn them on in the player, then ask again."),
    language: t("We cannot tell which of this video’s captions, if any, are in the language spoken, and we never check a translation."),
  }[why];
}

/** Only the captions around the moment are sent, and not which video they are from. */
export async function momentFromCaptions({ cues, why }, at) {
  if (!cues.length) return h("p.empty", whyNoCaptions(why));
  if (!isSignedIn()) return howToConnect();
  const captions = cues.filter(({ start, end }) => end >= at - BEFORE && start <= at + AFTER);
  const { claims } = captions.length ? await act("POST", "/v1/checks/claims", { at, captions }) : { claims: [] };
  const asPassages = claims.map((each, id) => ({ ...each, id, kind: "fact", end: Infinity }));
  const element = h("div.stack", { tabindex: -1 });
  const list = () => fill(element, claimList(claimsAt(asPassages, at), at, pick));
  async function pick(claim) {
    fill(element, waiting(t("Looking for sources…")));
    fill(element, await checkedClaim(claim).catch(problemNotice), button(t("Check another claim"), () => list().focus())).focus();
  }
  return list();
}
