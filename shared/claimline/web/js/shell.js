// The masthead and the footer.

import { isModerator, isSignedIn } from "./account.js";
import { button, fill, h, keepingFocus } from "./dom.js";
import { address, amend, redraw } from "./route.js";
import { recall, remember } from "./stored.js";
import { language, t } from "./text.js";

export function drawShell() {
  const masthead = document.querySelector(".masthead");
  const moderation = h("a", { href: address({ page: "moderation" }), hidden: true }, t("Moderation"));
  keepingFocus(masthead, () => fill(masthead,
    button(t("Skip to the content"), () => document.querySelector("main").focus(), { class: ["skip"] }),
    h("a.brand", { href: "/#" }, h("img", { src: "/icon.svg", alt: "", width: 24, height: 24 }), "Claimline"),
    h("nav", { "aria-label": t("Main") }, moderation, teenSwitch(), languageSwitch(), accountLink())));
  fill(document.querySelector(".colophon"),
    h("p", t("No colour without a receipt.")),
    h("nav", { "aria-label": t("About") },
      h("a", { href: address({ page: "method" }) }, t("Method")),
      h("a", { href: address({ page: "transparency" }) }, t("Transparency")),
      h("a", { href: address({ page: "corrections" }) }, t("Corrections")),
      h("a", { href: "/v1/openapi.json" }, "API")));
  // Reading never waits for the account, nor fails with it.
  isModerator().then((is) => (moderation.hidden = !is));
}

function setting(name, value) {
  return () => {
    remember(name, value);
    // A report's address names teen mode, and would turn it on again.
    amend({ teen: null });
    redraw();
  };
}

function teenSwitch() {
  const on = Boolean(recall("teen"));
  const attributes = { class: ["plain", "switch"], role: "switch", "aria-checked": String(on), "data-key": "teen" };
  return button(t("Teen mode"), setting("teen", !on), attributes);
}

function languageSwitch() {
  const [other, name] = language === "fr" ? ["en", "English"] : ["fr", "Français"];
  return button(name, setting("language", other), { class: ["plain"], lang: other, "data-key": "language" });
}

function accountLink() {
  if (isSignedIn()) return h("a", { href: address({ page: "account" }) }, t("Account"));
  const signIn = async () => (await (await import("./signin.js")).signIn()) && redraw();
  return button(t("Sign in"), signIn, { class: ["plain"] });
}

addEventListener("account", drawShell);
