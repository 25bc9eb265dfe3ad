// Signing in: with a token on one machine, with a link by email on Firebase.

import { isSignedIn, setSession } from "./account.js";
import { Problem, config, request } from "./api.js";
import { h } from "./dom.js";
import { dialog, field, form, problemNotice, toast, waiting } from "./forms.js";
import { problemText } from "./problems.js";
import { amend, here, redraw } from "./route.js";
import { recall, remember } from "./stored.js";
import { t } from "./text.js";

/** Whether the reader is signed in once the dialog has closed. */
export async function signIn() {
  const box = dialog(t("Sign in"));
  box.show(waiting());
  config().then(
    ({ sign_in: kind }) => box.show(h("p", t("Reading needs no account. Checking and taking part do.")), kind === "local" ? tokenForm(box) : emailForm(box)),
    (error) => box.show(problemNotice(error)));
  // An emailed link opens in a tab of its own, and what the reader had chosen is in this one.
  const elsewhere = () => isSignedIn() && (setSession(recall("session")), box.close());
  addEventListener("storage", elsewhere);
  await box.closed;
  removeEventListener("storage", elsewhere);
  return isSignedIn();
}

/** The reader came by a sign-in link. */
export async function arrive({ token, oobCode }) {
  try {
    const { sign_in: kind } = await config();
    if (kind === "local" && token) await useToken(token);
    if (kind === "firebase" && oobCode) await useLink(oobCode);
  } catch (error) {
    toast(problemText(error));
  }
}

function tokenForm(box) {
  const hint = t("“claimline serve” prints the owner’s link, and “claimline user add” makes a token for anyone else.");
  return form(field(t("Sign-in link or token"), { name: "token", type: "password", autocomplete: "off" }, hint), t("Sign in"), async ({ token }) => {
    await useToken(new URLSearchParams(token.trim().split("#")[1]).get("token") ?? token.trim());
    box.close();
  });
}

async function useToken(token) {
  const wrong = new Problem("wrong_token");
  if (!/^[!-~]+$/.test(token)) throw wrong;
  const response = await request("GET", "/v1/me", { token }).catch((error) => Promise.reject(error.status === 401 ? wrong : error));
  const me = await response.json();
  setSession({ token });
  toast(t("Signed in as {name}.", { name: me.name || me.id }));
}

function emailField(hint) {
  return field(t("Email address"), { name: "email", type: "email", autocomplete: "email" }, hint);
}

function emailForm(box) {
  return form(emailField(t("It goes to Google’s Firebase, which sends the link.")), t("Email me a link"), async ({ email }) => {
    await (await import("./firebase.js")).sendLink(email);
    remember("signing-in", { email, place: here() });
    box.show(h("p", t("We have sent a link to {email}. Open it to sign in.", { email })));
  });
}

async function useLink(oobCode) {
  const { email, place } = recall("signing-in") ?? {};
  const finish = async (address) => {
    setSession(await (await import("./firebase.js")).fromLink(address, oobCode));
    remember("signing-in", null);
    toast(t("Signed in as {name}.", { name: address }));
  };
  if (email) {
    amend(place);
    return finish(email);
  }
  // The link was opened on another device. Taking the address from it would let a stranger's link sign the reader in.
  const box = dialog(t("Sign in"));
  box.show(form(emailField(t("The one that the link was sent to.")), t("Sign in"), (values) => finish(values.email).then(redraw)));
}
