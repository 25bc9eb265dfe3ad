// The reader's own account: credits, ledger, appeals and data.

import { account, act, ensureSignedIn, isSignedIn, setSession } from "../account.js";
import { button, download, facts, h, table } from "../dom.js";
import { dialog, form, pages, toast } from "../forms.js";
import { problemText } from "../problems.js";
import { adultForm } from "../report/community.js";
import { address, go, redraw } from "../route.js";
import { date, dateAndTime, number, t } from "../text.js";
import { extensionsSection } from "./extensions.js";

export async function accountPage() {
  const title = t("Your account");
  if (!isSignedIn()) return signedOut(title);
  const me = await account();
  const element = h("div.sheet.page",
    h("h1", title),
    facts(h("bdi", me.name || me.id), me.adult && t("18 or older"), me.roles.includes("moderator") && t("Moderator")),
    h("section", h("dl.score",
      h("div", h("dt", t("Credits")), h("dd.figure", number(me.credits)), h("dd", t("The service’s operator grants them."))),
      h("div", h("dt", t("With your own key")), h("dd.figure", number(me.own_key_analyses_left)), h("dd", t("analyses left today"))))),
    !me.adult && h("section", h("h2", t("Your age")), adultForm(redraw)),
    h("section", h("h2", t("Your appeals")),
      pages(() => act("GET", "/v1/appeals"), ({ appeals }) => appeals.map(appealView), t("You have sent no appeals."))),
    h("section", h("h2", t("Ledger")),
      pages((query) => act("GET", `/v1/me/ledger?${query}`), ledgerView, t("No credits have been granted or spent."))),
    extensionsSection(),
    h("section", h("h2", t("Your data")),
      h("p", t("We keep your ledger, which names the analyses that you paid for, and your sources, votes and appeals. We do not keep what you read or check.")),
      h("div.actions",
        button(t("Sign out"), signOut), button(t("Download my data"), downloadData), button(t("Delete my account"), confirmDeletion))));
  return { title, element };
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
    facts(h("b", outcome ?? t("Waiting for a moderator")), t("Sent {date}", { date: date(appeal.sent_at) }),
      !outcome && t("Due {date}", { date: dateAndTime(appeal.due_at) })),
    h("p.message", { dir: "auto" }, appeal.text),
    appeal.reply && [h("p.small", t("The moderator’s reply")), h("p.message", { dir: "auto" }, appeal.reply)]);
}

function ledgerView({ entries }) {
  const kinds = { grant: t("Granted"), charge: t("Analysis"), refund: t("Refund") };
  const row = ({ at, kind, amount, balance, note, video_id: video }) => [
    dateAndTime(at),
    [video ? h("a", { href: address({ video }) }, kinds[kind]) : kinds[kind], " ", h("span.small", note)],
    number(amount, { signDisplay: "always" }),
    number(balance),
  ];
  return entries.length ? table([t("Date"), t("What"), t("Change"), t("Balance")], entries.map(row)) : [];
}

function signOut() {
  setSession(null);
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

function confirmDeletion() {
  const warning = h("p", t("This cannot be undone. Your credits, your ledger and the reports of your own files go with it."));
  dialog(t("Delete my account")).show(form(warning, t("Delete it for good"), async () => {
    await act("DELETE", "/v1/me");
    signOut();
    toast(t("Your account is deleted."));
  }));
}
