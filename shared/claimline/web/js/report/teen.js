// Teen mode: the reader answers first, and sees the colour after.

import { h } from "../dom.js";
import { t, told } from "../text.js";

/** The answer is only ever shown back to the reader; it is not sent or stored. */
export function questionForm(question, key, onAnswer) {
  const input = h("input", {
    required: true, pattern: ".*\\S.*", autocomplete: "off", placeholder: t("A few words will do"), "data-key": `answer-${key}`,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    input.focus();
    onAnswer(input.value.trim());
  };
  return h("form.ask", { onsubmit },
    h("label", h("span.question", question), input),
    h("button", t("Show what the sources say")));
}

export function summaryView(phrases) {
  return h("details.overview",
    h("summary", t("The whole video, in a few words")),
    phrases.map((phrase) => h("p", told(phrase, "text"))));
}
