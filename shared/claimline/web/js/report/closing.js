// Closing a claim in one step, for a moderator or the sender of an upload.

import { act } from "../account.js";
import { button, h } from "../dom.js";
import { dialog, field, form, toast } from "../forms.js";
import { rule, undoButton } from "../moderation/rulings.js";
import { problemText } from "../problems.js";
import { t } from "../text.js";
import { CONTEXT_TIER } from "./source.js";
import { isOpen } from "./words.js";

async function send(passage, reading, ruling) {
  await act("POST", "/v1/rulings", { ...ruling, video_id: reading.videoId, passage_id: passage.id });
  await reading.refresh();
}

// The button that was pressed has gone.
const focusOn = (passage) => document.getElementById(passage.id)?.focus({ preventScroll: true });

/** For the nearest sentence at this place in the passage's list. One that could give no colour has none. */
export function acceptButtons(passage, at, reading) {
  const accept = (stance) => async () => {
    if (row.inert) return;
    row.inert = true;
    await send(passage, reading, { action: "accept", nearest: at + 1, stance }).catch((error) => toast(problemText(error)));
    row.inert = false;
    focusOn(passage);
  };
  const row = h("div.closing", button(t("Accept: it supports"), accept("supports")), button(t("Accept: it contradicts"), accept("contradicts")));
  return passage.nearest[at].tier < CONTEXT_TIER && row;
}

export function closingButtons(passage, reading) {
  const last = passage.corrections?.findLast(({ stands }) => stands);
  const mayUndo = ["accept", "sign_off"].includes(last?.kind) && (last.by_owner || reading.moderator);
  return h("div.closing",
    isOpen(passage) && button(t("Sign off"), () => signOff(passage, reading)),
    mayUndo && undoButton(last.id, reading.refresh),
    button(t("Make a ruling"), () => rule(reading.videoId, passage.id, reading.refresh), { "data-key": `rule-${passage.id}` }));
}

function signOff(passage, reading) {
  const box = dialog(t("Sign off"));
  const note = field(t("How did you check it?"), { name: "reason", autocomplete: "off" }, t("Readers see this note. The claim stays grey, and is no longer open."));
  box.show(h("p.message", h("bdi", passage.claim)), form(note, t("Sign off"), async ({ reason }) => {
    await send(passage, reading, { action: "sign_off", reason });
    box.close();
    focusOn(passage);
  }));
}
