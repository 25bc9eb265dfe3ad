// Getting credits: the packs that are for sale, or else whom to ask.

import { account, act } from "../account.js";
import { attempts, config, read } from "../api.js";
import { button, h, outsideLink } from "../dom.js";
import { choices, form, toast } from "../forms.js";
import { problemText } from "../problems.js";
import { date, number, t, tn } from "../text.js";

const RECHECK_MS = 3000;
const RECHECKS = 20;
// Credits are bought in a tab of their own.
const otherTabs = new BroadcastChannel("claimline.credits");

/** Calls `then` once the balance is no longer `credits`, for as long as `view` is on the page. */
export function onCreditsChanged(view, credits, then) {
  const watching = new AbortController();
  async function look() {
    const me = view.isConnected && await account().catch(() => null);
    if (watching.signal.aborted || (view.isConnected && (!me || me.credits === credits))) return;
    watching.abort();
    if (view.isConnected) then();
  }
  for (const [target, name] of [[otherTabs, "message"], [window, "focus"], [document, "visibilitychange"]]) {
    target.addEventListener(name, look, { signal: watching.signal });
  }
}

function packName({ credits, price, currency }) {
  return t("{credits} for {price}", { credits: tn(credits, "{n} credit", "{n} credits"), price: number(price, { style: "currency", currency }) });
}

export async function packsForSale() {
  return (await read("/v1/payments/packs")).packs;
}

export async function whomToAsk() {
  const { contact } = await config();
  return contact ? t("This service sells no credits. Ask its operator for some: {contact}", { contact }) : t("This service sells no credits. Ask its operator for some.");
}

export async function buyingView() {
  const packs = await packsForSale();
  if (!packs.length) return h("p", await whomToAsk());
  const keyFor = attempts();
  const fields = [choices(t("Buy credits"), "pack", Object.fromEntries(packs.map((pack) => [pack.id, packName(pack)]))),
    h("p.small", t("You pay on Stripe’s page, and we never see your card. Paying changes no result and no vote."))];
  return form(fields, t("Go to the payment"), async (body) => location.assign((await act("POST", "/v1/payments/purchases", body, keyFor(body))).url));
}

/** Those that are not simply paid. The address names the one that the buyer has just paid, or left unpaid. */
export async function purchasesView({ purchase: awaited, abandoned }, onSettled, signal) {
  const ask = (id, what) => act("POST", `/v1/payments/purchases/${encodeURIComponent(id)}/${what}`);
  // Coming back proves nothing, and an event may be late, so the server asks Stripe about each open one.
  const current = (each) => (each.state !== "open" ? each
    : ask(each.id, each.id === abandoned ? "abandon" : "refresh").catch(() => ({ ...each, url: null })));
  const purchases = await Promise.all((await act("GET", "/v1/payments/purchases")).purchases.map(current));
  otherTabs.postMessage(null);
  const isUnsure = ({ id, state, url }) => state === "open" && (id === awaited || !url);
  const recheck = (left) => setTimeout(async () => {
    if (signal.aborted) return;
    const now = await Promise.all(purchases.filter(isUnsure).map(current));
    if (!signal.aborted) (now.every(isUnsure) ? left && recheck(left - 1) : onSettled());
  }, RECHECK_MS);
  if (purchases.some(isUnsure)) recheck(RECHECKS);
  const cancel = (id) => ask(id, "abandon").then(onSettled, (error) => toast(problemText(error)));
  const stateOf = (each) => (each.disputed ? t("Disputed") : {
    open: isUnsure(each) ? t("Waiting for Stripe to confirm the payment…")
      : [outsideLink(t("Not paid yet"), each.url), " ", button(t("Cancel the purchase"), () => cancel(each.id))],
    pending: t("Waiting for your bank"),
    failed: t("The payment failed"),
    paid: each.id === awaited && t("Paid. Thank you."),
  }[each.state]);
  return purchases.filter(stateOf).map((each) => h("p.notice", { role: "status" }, `${packName(each.pack)}, ${date(each.at)}. `, stateOf(each)));
}
