// The reader's own account: credits, ledger, appeals and data.

import { account, act, isSignedIn, setSession } from "../account.js";
import { config } from "../api.js";
import { button, download, facts, fill, h, keepingFocus, table } from "../dom.js";
import { dialog, form, pages, toast } from "../forms.js";
import { ensureSignedIn } from "../gate.js";
import { problemText } from "../problems.js";
import { remedyName } from "../moderation/deciding.js";
import { adultForm } from "../report/sending.js";
import { hasEnded } from "../report/follow.js";
import { address, go, redraw } from "../route.js";
import { keepScript } from "../script.js";
import { date, dateAndTime, number, t } from "../text.js";
import { buyingView, purchasesView } from "./credits.js";
import { extensionsSection } from "./extensions.js";

const FOLLOW_MS = 3000;

export async function accountPage(place, signal) {
  const title = t("Your account");
  if (!isSignedIn()) return signedOut(title);
  const purchases = await purchasesView(place, redraw, signal);
  const [[me, analyses], service, buying, standing] = await Promise.all([latest(), config(), buyingView(), act("GET", "/v1/me/standing")]);
  const [figures, list, ledger] = [h("dl.score"), h("div"), h("div")];
  follow([me, analyses], signal, (now, made) => {
    const titles = new Map(made.map((each) => [each.video_id, each.title || t("Untitled video")]));
    fill(figures,
      h("div", h("dt", t("Credits")), h("dd.figure", number(now.credits)), now.credits < 0 && h("dd", t("No analysis starts below zero."))),
      service.own_keys && h("div", h("dt", t("With your own key")), h("dd.figure", number(now.own_key_analyses_left)), h("dd", t("analyses left today"))));
    keepingFocus(list, () => fill(list, made.length ? made.map(analysisView) : h("p.empty", t("You have had nothing analysed."))));
    fill(ledger, pages((query) => act("GET", `/v1/me/ledger?${query}`), (page) => ledgerView(page, titles), t("No credits have been granted or spent.")));
  });
  const element = h("div.sheet.page",
    h("h1", title),
    facts(h("bdi", me.name || me.id), me.adult && t("18 or older"), me.roles.includes("moderator") && t("Moderator")),
    h("section", figures, purchases, buying),
    h("section", h("h2", t("Your analyses")), list),
    h("section", h("h2", t("Your standing")), h("p", standingText(standing))),
    !me.adult && h("section", h("h2", t("Your age")), adultForm(redraw)),
    h("section", h("h2", t("Your appeals")),
      pages(() => act("GET", "/v1/appeals"), ({ appeals }) => appeals.map(appealView), t("You have sent no appeals."))),
    h("section.ledger", h("h2", t("Ledger")), ledger),
    extensionsSection(),
    h("section", h("h2", t("Your data")),
      h("p", t("We keep your ledger, which videos you had analysed, the transcripts that you sent and their reports, and your sources, votes and appeals. We do not keep which reports you read, or which moments you check.")),
      h("div.actions",
        button(t("Sign out"), signOut), button(t("Download my data"), downloadData), button(t("Delete my account"), () => confirmDeletion(me)))));
  return { title, element };
}

/** The analyses first: a balance that is read after one has failed holds its refund. */
async function latest() {
  const { analyses } = await act("GET", "/v1/me/analyses");
  return [await account(), analyses];
}

/** Draws the account and its analyses, and again as they change while any is running. */
function follow(shown, signal, draw) {
  const look = async () => {
    if (signal.aborted) return;
    const now = await latest().catch(() => shown);
    if (JSON.stringify(now) === JSON.stringify(shown)) setTimeout(look, FOLLOW_MS);
    else if (!signal.aborted) follow(now, signal, draw);
  };
  draw(...shown);
  if (!shown[1].every(hasEnded)) setTimeout(look, FOLLOW_MS);
}

export function signedOut(title) {
  const signIn = async () => (await ensureSignedIn()) && redraw();
  const prompt = [h("p", t("Sign in to see this page.")), button(t("Sign in"), signIn, { class: ["primary"] })];
  return { title, element: h("div.sheet.page.stack", h("h1", title), prompt) };
}

export function caseLink({ video_id: video, passage_id: passage, claim }) {
  return h("h3", h("a", { href: address({ video, passage }), dir: "auto" }, claim ?? t("The report as a whole")));
}

function appealView(appeal) {
  const outcome = { upheld: t("Upheld"), rejected: t("Rejected"), lapsed: t("Lapsed") }[appeal.outcome];
  return h("article.entry",
    caseLink(appeal),
    facts(h("b", outcome ?? t("Waiting for a moderator")), appeal.remedy && remedyName(appeal.remedy), appeal.undone && t("[Since undone]"),
      t("Sent {date}", { date: date(appeal.sent_at) }),
      !outcome && t("Due {date}", { date: dateAndTime(appeal.due_at) })),
    h("p.message", { dir: "auto" }, appeal.text),
    appeal.reply && [h("p.small", t("The moderator’s reply")), h("p.message", { dir: "auto" }, appeal.reply)]);
}

function analysisView({ video_id: video, title, status, at, upload }) {
  const name = title || t("Untitled video");
  const warning = upload
    ? t("Its transcript and report are deleted for good, unless someone else has sent the same file.")
    : t("It leaves your list. The report stays, since it is not yours alone.");
  const confirm = () => dialog(t("Delete")).show(form([facts(h("b", name), dateAndTime(at)), h("p", warning)], t("Delete it for good"), async () => {
    await act("DELETE", `/v1/me/analyses/${encodeURIComponent(video)}`);
    redraw();
  }));
  return h("article.entry",
    h("h3", h("a", { href: address({ video }), dir: "auto", "data-key": video }, name)),
    facts(date(at), upload && t("Your file"), status === "failed" ? t("Failed") : status !== "complete" && t("Being checked")),
    button(t("Delete"), confirm, { "aria-label": t("Delete {name}", { name }), "data-key": `delete-${video}` }));
}

function standingText({ points, weight, weighed, in_a_group: grouped }) {
  if (!weighed) return t("On this site every vote weighs the same.");
  return [t("Points: {points}. Your vote weighs {weight}. Points come from votes and sources that last.", { points, weight: number(weight) }), " ",
    grouped && t("Your account votes together with others, and they count as one. If that is wrong, send an appeal.")];
}

function ledgerView({ entries }, titles) {
  const kinds = {
    grant: t("Granted"), charge: t("Analysis"), refund: t("Refund"),
    purchase: t("Bought"), reversal: t("Payment taken back"), reinstatement: t("Payment restored"),
  };
  const row = ({ at, kind, amount, balance, note, video_id: video }) => [
    dateAndTime(at),
    [kinds[kind], " ", titles.has(video) && h("a", { href: address({ video }), dir: "auto" }, titles.get(video)), " ", h("span.small", note)],
    number(amount, { signDisplay: "always" }),
    number(balance),
  ];
  return entries.length ? table([t("Date"), t("What"), t("Change"), t("Balance")], entries.map(row)) : [];
}

function signOut() {
  setSession(null);
  keepScript("");
  go({});
}

async function downloadData() {
  try {
    const data = JSON.stringify(await act("GET", "/v1/me/export"), null, 1);
    download("claimline-account.json", new Blob([data], { type: "application/json" }));
  } catch (error) {
    toast(problemText(error));
  }
}

function confirmDeletion(me) {
  const warning = [h("p", h("b", me.name || me.id)), h("p", t("This cannot be undone. Your credits, your ledger and the reports of your own files go with it."))];
  dialog(t("Delete my account")).show(form(warning, t("Delete it for good"), async () => {
    await act("DELETE", "/v1/me");
    signOut();
    toast(t("Your account is deleted."));
  }));
}
