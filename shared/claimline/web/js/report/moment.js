// "Was that true?": the report's claims around a moment, and its answer for the one that the reader picks.

import { Problem } from "../api.js";
import { button, h } from "../dom.js";
import { choices, dialog, field, form } from "../forms.js";
import { clock, fromClock, t, told } from "../text.js";
import { cardOf, cardView } from "./card.js";
import { claimsAt } from "./nearby.js";
import { questionForm } from "./teen.js";

/** `chosenId` settles it between passages that start together. */
export function checkMoment(reading, seconds, chosenId) {
  const box = dialog(t("Was that true?"));
  // A moderator may have changed the report since the page was opened.
  const refreshed = reading.refresh();

  function askWhen(at) {
    const time = field(t("At what time?"), { name: "time", value: clock(at), autocomplete: "off" });
    box.show(form(time, t("Find the claims"), (values) => {
      const wanted = fromClock(values.time);
      if (Number.isNaN(wanted)) throw new Problem("wrong_time");
      askWhich(wanted);
    }));
    // Typing replaces the time that is offered, after a click too.
    const input = time.querySelector("input");
    input.select();
    input.addEventListener("click", () => input.value === clock(at) && input.select(), { once: true });
  }

  function askWhich(at) {
    const time = clock(at);
    const claims = claimsAt(reading.report.passages, at);
    const back = button(t("Try another time"), () => askWhen(at));
    const none = h("p.empty", t("No claim of fact was made around {time}.", { time }));
    if (!claims.length) return box.show(none, back);
    const chosen = claims.findIndex(({ id, start }) => id === chosenId && start === at);
    if (chosen > 0) claims.unshift(...claims.splice(chosen, 1));
    const options = claims.map(({ claim, start }) => [h("span.time", clock(start)), " ", h("bdi", claim)]);
    const element = form(choices(t("Which claim, around {time}?", { time }), "picked", options), t("Check this claim"), async ({ picked }) => {
      await refreshed;
      const passage = claimsAt(reading.report.passages, claims[picked].start).find(({ id }) => id === claims[picked].id);
      return passage ? showCard(passage, () => askWhich(at)) : askWhich(at);
    });
    element.querySelector(".actions").append(back);
    box.show(element);
    return element;
  }

  function showCard(passage, goBack) {
    const claim = h("h3.claim", { dir: "auto" }, passage.claim);
    const reveal = () => box.show(claim, cardView(cardOf(passage, reading.report)), button(t("Check another claim"), goBack));
    if (!reading.isVeiled(passage)) return reveal();
    box.show(claim, questionForm(told(passage.question, "text"), "card", (words) => {
      reading.answer(passage, words);
      reveal();
    }));
  }

  if (!seconds && !chosenId) return askWhen(0);
  const { report } = reading;
  const offered = askWhich(seconds);
  refreshed.then(() => reading.report !== report && offered?.isConnected && askWhich(seconds));
}
