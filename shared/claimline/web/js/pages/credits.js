// Getting credits: the packs that are for sale, or else whom to ask.

import { act } from "../account.js";
import { attempts, config, read } from "../api.js";
import { h, outsideLink } from "../dom.js";
import { choices, form } from "../forms.js";
import { date, number, t, tn } from "../text.js";

const RECHECK_MS = 1500;
const RECHECKS = 20;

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

/** Those that are not simply paid. `awaited` is the one that the buyer has just come back from. */
export async function purchasesView(awaited, onSettled, signal) {
  const load = async () => (await act("GET", "/v1/payments/purchases")).purchases;
  const isOpen = (purchases) => purchases.some(({ id, state }) => id === awaited && state === "open");
  const purchases = await load();
  // Coming back proves nothing: the credits follow Stripe's own word.
  const recheck = (left) => setTimeout(async () => {
    const stillOpen = await load().then(isOpen, () => true);
    if (!signal.aborted) (stillOpen ? left && recheck(left - 1) : onSettled());
  }, RECHECK_MS);
  if (isOpen(purchases)) recheck(RECHECKS);
  const stateOf = ({ id, state, url, disputed }) => (disputed ? t("Disputed") : {
    open: id === awaited ? t("Waiting for Stripe to confirm the payment…") : outsideLink(t("Not paid yet"), url),
    pending: t("Waiting for your bank"),
    failed: t("The payment failed"),
    paid: id === awaited && t("Paid. Thank you."),
  }[state]);
  return purchases.filter(stateOf).map((each) => h("p.notice", { role: "status" }, `${packName(each.pack)}, ${date(each.at)}. `, stateOf(each)));
}
