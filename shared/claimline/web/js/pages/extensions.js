// The account page's part in connecting the browser extension.

import { act } from "../account.js";
import { button, fill, h } from "../dom.js";
import { pages, toast } from "../forms.js";
import { problemText } from "../problems.js";
import { dateAndTime, t } from "../text.js";

const PATH = "/v1/me/extensions";

export function extensionsSection() {
  const list = h("div");
  const draw = () => fill(list, pages(() => act("GET", PATH), ({ extensions }) => extensions.map(row), t("None is connected.")));
  const change = (...request) => act(...request).then(draw, (error) => toast(problemText(error)));
  const row = ({ id, name, connected_at: at }) => h("p.actions", h("span", `${name}, ${dateAndTime(at)}`), button(t("Revoke"), () => change("DELETE", `${PATH}/${id}`)));
  // The extension looks for this attribute, and answers with the hash of a token that it keeps to itself.
  const connect = ({ detail }) => change("POST", PATH, { sha256: detail, name: navigator.userAgent.includes("Firefox") ? "Firefox" : "Chrome" });
  return h("section", { "data-claimline-connect": true, "onclaimline-connect": connect },
    h("h2", t("The browser extension")),
    h("p", t("To connect it, press Claimline’s button in your browser’s toolbar while this page is open. It can then check, analyse, vote and suggest as you. It cannot moderate, buy or delete.")),
    draw());
}
