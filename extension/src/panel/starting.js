// What a full analysis costs, and the button that starts it.

import { account, act, howToConnect, isSignedIn, server } from "../js/account.js";
import { attempts, config } from "../js/api.js";
import { h, outsideLink } from "../js/dom.js";
import { form } from "../js/forms.js";
import { number, t, tn } from "../js/text.js";
import { keepReport } from "../kept.js";

const MAX_TITLE = 200;

/** A public report comes only from what the server reads itself. The viewer's captions give a private one. */
export async function offerView(seen, cues, onStarted, { reanalyse = false, privately = false } = {}) {
  const service = await config();
  const byLink = Boolean(seen.youtubeId) && service.links && !(privately && cues.length);
  const heading = h("h2", t("Analyse the whole video"));
  if (!seen.duration) return null;
  if (!byLink && !cues.length) return [heading, h("p", t("That needs its captions, or its file."), " ", outsideLink("Claimline", `${server}/`))];
  const credits = Math.ceil(seen.duration / service.seconds_per_credit);
  const me = isSignedIn() && (await account());
  const cost = h("p", h("b", t("This costs {cost}.", { cost: tn(credits, "{n} credit", "{n} credits") })), " ",
    me && t("You have {n}. If the analysis fails, you get them back.", { n: number(me.credits) }));
  const audience = h("p.small", byLink ? t("The report will be public") : t("Only people with the link will see the report"));
  if (!me) return [heading, cost, !cues.length && howToConnect()];
  if (me.credits < credits) return [heading, cost, h("p", outsideLink(t("Get credits"), `${server}/#page=account`))];
  const keyFor = attempts();
  return [heading, form([cost, audience], t("Start the analysis"), async () => {
    const wanted = byLink
      ? { url: `https://www.youtube.com/watch?v=${seen.youtubeId}`, reanalyse }
      : { transcript: JSON.stringify({ segments: cues }), title: seen.title.slice(0, MAX_TITLE) };
    const started = await act("POST", "/v1/analyses", { ...wanted, max_credits: credits }, keyFor(byLink));
    if (!byLink) await keepReport(seen, started.video_id);
    onStarted(started);
  })];
}
