// "Was that true?": the claims around a moment, and the card of the one that the reader picks.

import { act, ensureSignedIn } from "../account.js";
import { Problem } from "../api.js";
import { button, h } from "../dom.js";
import { choices, dialog, field, form } from "../forms.js";
import { clock, fromClock, t, told } from "../text.js";
import { trailList } from "./layers.js";
import { nearestView, sourceView } from "./source.js";
import { questionForm } from "./teen.js";
import { chip, claimLabel, verdictLine } from "./words.js";

export async function checkMoment(reading, seconds) {
  if (!(await ensureSignedIn())) return;
  const box = dialog(t("Was that true?"));

  function askWhen(at) {
    const time = field(t("At what time?"), { name: "time", value: clock(at), autocomplete: "off" },
      t("Nothing is kept about who checks what."));
    const element = form(time, t("Find the claims"), async (values) => {
      const wanted = fromClock(values.time);
      if (Number.isNaN(wanted)) throw new Problem("wrong_time");
      const { claims } = await act("POST", "/v1/checks/claims", { at: wanted, video_id: reading.videoId });
      askWhich(wanted, claims);
    });
    box.show(element);
    return element;
  }

  function askWhich(at, claims) {
    const time = clock(at);
    const back = button(t("Try another time"), () => askWhen(at));
    if (!claims.length) return box.show(h("p.empty", t("No claim of fact was made around {time}.", { time })), back);
    const options = claims.map(({ claim, start }) => [h("span.time", clock(start)), " ", h("bdi", claim)]);
    const element = form(choices(t("Which claim, around {time}?", { time }), "picked", options), t("Check this claim"), async ({ picked }) => {
      const { claim, unclear } = claims[picked];
      showCard(await act("POST", "/v1/checks", { claim, unclear }), () => askWhich(at, claims));
    });
    element.querySelector(".actions").append(back);
    // The claim that was being made at that moment is the likeliest one.
    element.querySelectorAll("input")[Math.max(0, claims.findLastIndex(({ start }) => start <= at))].checked = true;
    box.show(element);
  }

  function showCard(card, goBack) {
    const claim = h("h3.claim", { dir: "auto" }, card.claim);
    const reveal = () => box.show(claim, cardView(card), button(t("Check another claim"), goBack));
    if (!reading.teen) return reveal();
    box.show(claim, questionForm(t("What would you need to see before believing this?"), "card", reveal));
  }

  const when = askWhen(seconds);
  if (seconds > 0) when.requestSubmit();
}

function cardView(card) {
  // A verdict without a receipt has no colour, and so no label either.
  const label = card.colour ? chip(card.colour, claimLabel(card)) : h("b", t("Its sources could not be shown"));
  return h("div.card",
    h("p.finding", label, h("span.small", verdictLine(card))),
    h("p.why", told(card, "explanation")),
    card.sources.map((source) => sourceView(source, card.language)),
    nearestView(card.nearest, card.language),
    card.trail.searches.length > 0 && h("details.trail", h("summary", t("Research trail")), trailList(card.trail)),
    card.limits.map((_, at) => h("p.why", told(card, "limits", at))));
}
