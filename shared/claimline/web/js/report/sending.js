// What a reader sends in: a suggested source, an appeal, a report of abuse.

import { account, act } from "../account.js";
import { attempts } from "../api.js";
import { fill, h } from "../dom.js";
import { choices, dialog, field, form, problemNotice, waiting } from "../forms.js";
import { ensureSignedIn } from "../gate.js";
import { address } from "../route.js";
import { clock, dateAndTime, t } from "../text.js";
import { THEIRS } from "./community.js";
import { sourceView, thanks } from "./source.js";

const MAX_APPEAL = 2000;

function about(passage) {
  return passage && h("p.message", h("span.time", clock(passage.start)), " ", h("bdi", passage.claim));
}

export function adultForm(then) {
  const statement = h("div.choices", h("label", h("input", { type: "checkbox", required: true }), t("I am 18 or older.")));
  return form([h("p", t("Only adults can suggest sources. We keep your answer, and ask for no proof.")), statement],
    t("Confirm"), async () => then(await act("POST", "/v1/me/adult")));
}

export async function suggest(passage, reading) {
  if (!(await ensureSignedIn())) return;
  const box = dialog(t("Suggest a source"));
  box.show(waiting());
  try {
    const [me, { left }] = await Promise.all([account(), act("GET", "/v1/suggestions/allowance")]);
    const ask = () => box.show(about(passage), suggestionForm(passage, reading, box, left));
    if (me.adult) ask();
    else box.show(adultForm(ask));
  } catch (error) {
    box.show(problemNotice(error));
  }
}

function suggestionForm(passage, reading, box, left) {
  const allowance = h("span");
  const showLeft = (n) => fill(allowance, t("An approved publisher’s page. We read it before it is shown. Checks left today: {n}.", { n }));
  const fields = [
    field(t("Link to the publication"), { name: "url", type: "url" }, showLeft(left)),
    choices(t("What does it say?"), "stance", { supports: t("It supports the claim"), contradicts: t("It contradicts the claim") }),
  ];
  return form(fields, t("Check and add it"), async (values) => {
    const source = await act("POST", "/v1/suggestions", { ...values, video_id: reading.videoId, passage_id: passage.id }).catch(async (error) => {
      await act("GET", "/v1/suggestions/allowance").then((now) => showLeft(now.left), () => {});
      throw error;
    });
    reading.votes.set(source.id, THEIRS);
    reading.expectChange();
    box.show(h("p", thanks(source, passage)), sourceView(source));
  });
}

// What was typed and not sent, by what it is about, for a dialog that is closed by mistake.
const drafts = new Map();
addEventListener("account", () => drafts.clear());

/** Without a passage, it is about the whole report. `fixed` has `abuse`, and perhaps a `source_id`. */
export async function appeal(reading, passage, fixed = {}) {
  if (!(await ensureSignedIn())) return;
  const box = dialog(fixed.abuse ? t("Report abuse") : t("Appeal"));
  const name = JSON.stringify([reading.videoId, passage?.id, fixed]);
  const draft = drafts.get(name) ?? { text: "", keyFor: attempts() };
  drafts.set(name, draft);
  const cited = (passage?.sources ?? []).map((source) => [source.id, `${source.publisher}, ${source.title}`]);
  const text = field(t("What is wrong?"), { name: "text", rows: 4, maxlength: MAX_APPEAL, oninput: ({ target }) => (draft.text = target.value) },
    t("Only you and the moderators see this."));
  text.querySelector("textarea").value = draft.text;
  const fields = [
    cited.length > 0 && choices(t("It is about"), "source_id", { "": t("The passage as a whole"), ...Object.fromEntries(cited) }),
    !fixed.abuse && choices(t("I write as"), "capacity", { viewer: t("A viewer"), educator: t("An educator"), creator: t("The video’s creator") }),
    text,
  ];
  box.show(about(passage), form(fields, fixed.abuse ? t("Send it") : t("Send the appeal"), async ({ source_id: source, ...values }) => {
    const body = { capacity: "viewer", ...values, video_id: reading.videoId, passage_id: passage?.id, source_id: source || null, ...fixed };
    const sent = await act("POST", "/v1/appeals", body, draft.keyFor(body));
    drafts.delete(name);
    box.show(
      h("p", t("It is sent. A moderator should look at it by {date}.", { date: dateAndTime(sent.due_at) })),
      h("p", h("a", { href: address({ page: "account" }) }, t("The outcome will be in your account."))));
  }));
}
