// What an analysis would cost, and the form that starts it.

import { account, act } from "../account.js";
import { attempts, config, read } from "../api.js";
import { facts, h } from "../dom.js";
import { choices, field, form, shownWhen } from "../forms.js";
import { ensureSignedIn } from "../gate.js";
import { address, go } from "../route.js";
import { clock, number, t, tn, told } from "../text.js";

const YOUTUBE_ID = /^(?:https?:\/\/)?(?:\w+\.)?(?:youtu\.be\/|youtube\.com\/(?:watch\?(?:\S{0,200}&)?v=|shorts\/|live\/|embed\/))([\w-]{11})(?![\w-])/;

/** `again()` makes the offer afresh, for whoever has then signed in. */
export async function estimateView({ reanalyse = false, ...wanted }, again) {
  // A report that exists is free to read, so nobody is asked to sign in for it.
  const id = YOUTUBE_ID.exec(wanted.url ?? "")?.[1];
  if (id && !reanalyse && (await read(`/v1/videos/${id}`).catch(() => null))) return go({ video: id });
  if (!(await ensureSignedIn())) return h("p.notice", t("Sign in to see the cost and start an analysis."));
  // A large file is not even read for an account with no credits.
  const unread = (error) => (error.status === 402 ? { title: wanted.title, credits: 1 } : Promise.reject(error));
  const [estimate, me, service] = await Promise.all([act("POST", "/v1/analyses/estimate", wanted).catch(unread), account(), config()]);
  if (estimate.stored && !reanalyse) {
    // It costs nothing, and puts the report at the top of this account's list.
    if (!wanted.url) await act("POST", "/v1/analyses", { ...wanted, max_credits: estimate.credits });
    return go({ video: estimate.video_id });
  }
  const cost = tn(estimate.credits, "{n} credit", "{n} credits");
  const copy = estimate.same_as;
  const takesKeys = service.own_keys && me.own_key_analyses_left > 0 && me.credits >= 0;
  const canPay = me.credits >= estimate.credits;
  const view = h("div.estimate.stack",
    h("div",
      h("h2", { dir: "auto" }, estimate.title || t("Untitled video")),
      facts(estimate.duration ? t("Length {time}", { time: clock(estimate.duration) }) : t("Length unknown"),
        estimate.video_id && wanted.url ? t("The report will be public") : t("Only people with the link will see the report"),
        h("bdi", t("Account: {name}", { name: me.name || me.id })))),
    estimate.warnings?.map((_, at) => h("p.notice", told(estimate, "warnings", at))),
    copy && h("p.notice", t("You have had the same file analysed already, and that report is free:"), " ",
      h("a", { href: address({ video: copy.id }), dir: "auto" }, copy.title || t("Untitled video"))),
    h("p", h("b", estimate.duration ? t("This costs {cost}.", { cost }) : t("This costs {cost} or more, once its length is known.", { cost })),
      " ", t("You have {n}. If the analysis fails, you get them back.", { n: number(me.credits) })),
    !canPay && (await shortfall(takesKeys)),
    (canPay || takesKeys) && payment({ ...wanted, reanalyse }, { estimate, me, canPay, takesKeys }, again));
  if (!canPay) (await import("./credits.js")).onCreditsChanged(view, me.credits, again);
  return view;
}

async function shortfall(takesKeys) {
  const { packsForSale, whomToAsk } = await import("./credits.js");
  // In a tab of its own, so that the chosen file stays.
  const remedy = (await packsForSale()).length ? h("a", { href: address({ page: "account" }), target: "_blank" }, t("Buy credits")) : await whomToAsk();
  return h("p.notice", t("You do not have enough credits."), " ", remedy, takesKeys && [" ", t("Or use your own Gemini key.")]);
}

function payment(wanted, { estimate, me, canPay, takesKeys }, again) {
  const hint = t("It is kept encrypted until the analysis ends. Analyses left today: {n}.", { n: me.own_key_analyses_left });
  const ways = choices(t("Pay with"), "way", { ...(canPay && { credits: t("My credits") }), ...(takesKeys && { key: t("My own Gemini key") }) });
  const limit = !estimate.duration && field(t("Spend at most, in credits"), { name: "most", type: "number", min: 1, max: me.credits, value: 1 },
    t("If the video turns out longer than that, the analysis stops and you pay nothing."));
  const fields = [
    takesKeys && [ways, shownWhen(ways, "key", field(t("Gemini API key"), { name: "key", type: "password", autocomplete: "off" }, hint))],
    limit && shownWhen(ways, "credits", limit),
  ];
  const keyFor = attempts();
  return form(fields, t("Start the analysis"), async ({ way, key, most }) => {
    const terms = { gemini_key: key?.trim(), max_credits: Number(most ?? estimate.credits) };
    try {
      const started = await act("POST", "/v1/analyses", { ...wanted, ...terms }, keyFor([way, most]));
      go({ video: started.video_id, analysis: started.id });
    } catch (error) {
      if (error.status !== 401) throw error;
      again();
    }
  });
}
