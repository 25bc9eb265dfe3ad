// An editor's ruling on one passage, and undoing one.

import { act } from "../account.js";
import { attempts, read } from "../api.js";
import { button, fill, h } from "../dom.js";
import { choices, dialog, field, form, loaded, select } from "../forms.js";
import { cardView } from "../report/card.js";
import { isCheckable, kindName, stanceName } from "../report/words.js";
import { t, told } from "../text.js";
import { done, reasonField } from "./switches.js";

const KINDS = ["opinion", "prediction", "speculation", "satire", "personal", "question", "none"];
const STANCES = ["supports", "contradicts", "qualifies"];

async function currentPassage(videoId, passageId) {
  return (await read(`/v1/videos/${encodeURIComponent(videoId)}`)).passages.find(({ id }) => id === passageId);
}

export function rule(videoId, passageId, then) {
  return loaded(t("Make a ruling"), async () => {
    const passage = await currentPassage(videoId, passageId);
    if (!passage) return h("p.empty", t("The video has been analysed again, and this passage is gone."));
    const standing = (passage.corrections ?? []).filter((each) => each.id && each.stands);
    return [
      h("h3.claim", { dir: "auto" }, passage.claim ?? passage.quote),
      isCheckable(passage) && h("details", h("summary", t("As readers see it")), cardView({ ...passage, limits: [] })),
      passage.withdrawn && h("p.notice", t("Its colour is withdrawn. A source that you add or read again gives it a new one, without the sources that gave the old. You need not undo the withdrawal.")),
      standing.map((each) => h("p.corrected", told(each, "text"), " ", undoButton(each.id, then))),
      rulingForm(videoId, passage, then),
    ];
  });
}

export function undoButton(id, then) {
  const title = t("Undo the ruling");
  return button(title, () => dialog(title).show(form(reasonField(true), title, async (body) => {
    await act("PUT", `/v1/rulings/${encodeURIComponent(id)}/undone`, body);
    await done(then);
  })));
}

/** Those that make sense for this passage: `{action: [its name, its fields]}`. */
function actionsFor(passage) {
  const sources = passage.sources.filter(({ receipt }) => receipt).map((each) => [each.id, `${each.publisher}, ${each.title}`]);
  const source = () => choices(t("Source"), "source", Object.fromEntries(sources));
  const stance = () => choices(t("What does it say?"), "stance", Object.fromEntries(STANCES.map((each) => [each, stanceName(each)])));
  const name = () => field(t("Speaker"), { name: "speaker", maxlength: 100, autocomplete: "off" }, t("Never go by a voice or a face alone."));
  const seconds = (label, key) => field(label, { name: key, type: "number", min: 0, step: "any", value: passage[key] });
  const claimed = isCheckable(passage) && !passage.unknown_subject;
  return Object.fromEntries(Object.entries({
    add_source: claimed && [t("Add a source"), () => [
      field(t("Link to the publication"), { name: "url", inputmode: "url" }),
      field(t("Its sentence, word for word"), { name: "sentence", rows: 3 }, t("We look for it in the page. If it is not there, nothing is added.")),
      stance()]],
    change_stance: sources.length > 0 && [t("Change a source’s stance"), () => [source(), stance()]],
    withdraw_source: sources.length > 0 && [t("Withdraw a source’s stance"), source],
    withdraw_colour: passage.colour !== "grey" && [t("Withdraw its colour"), () => []],
    correct_claim: [t("Correct the claim"), () => field(t("Claim"), { name: "claim", value: passage.claim }, t("It is then checked again."))],
    correct_kind: [t("Correct the kind"), () => select(t("Kind"), "kind", Object.fromEntries(KINDS.map((kind) => [kind, kindName(kind)])))],
    correct_speaker: [t("Correct the speaker here"), name],
    name_speaker: passage.speaker && [t("Name {speaker} throughout", passage), name],
    correct_times: [t("Correct the times"), () => h("div.pair", seconds(t("Starts at (seconds)"), "start"), seconds(t("Ends at (seconds)"), "end"))],
  }).filter(([, offered]) => offered));
}

function rulingForm(videoId, passage, then) {
  const actions = actionsFor(passage);
  const chooser = select(t("Ruling"), "action", Object.fromEntries(Object.entries(actions).map(([action, [name]]) => [action, name])));
  const own = h("div.stack");
  const drawFields = () => fill(own, actions[chooser.querySelector("select").value][1]());
  chooser.addEventListener("change", drawFields);
  const keyFor = attempts();
  return form([chooser, drawFields(), reasonField(true)], t("Publish the ruling"), async (values) => {
    const times = values.action === "correct_times" && { start: Number(values.start), end: Number(values.end) };
    const body = { ...values, ...times, video_id: videoId, passage_id: passage.id };
    await act("POST", "/v1/rulings", body, keyFor(body));
    await done(then);
  });
}
