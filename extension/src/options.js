// The options page.

import { howToConnect, loadAccount } from "./js/account.js";
import { Problem, request } from "./js/api.js";
import { button, fill, h, outsideLink } from "./js/dom.js";
import { field, form, toast } from "./js/forms.js";
import { address } from "./js/route.js";
import { loadLanguage, t } from "./js/text.js";
import { keptReports } from "./kept.js";
import { keep, settings } from "./settings.js";

async function draw() {
  await Promise.all([loadLanguage(), loadAccount()]);
  const { server, token, lookUp } = await settings();
  fill(document.querySelector("main"),
    h("h1", "Claimline"),
    h("p", t("Nothing is sent until you click, and no history is kept. It works on web pages, and not on the browser’s own.")),
    token ? h("p", t("Connected to {server}.", { server }), " ", button(t("Disconnect"), disconnect)) : howToConnect(),
    !token && form(field(t("Server"), { name: "server", type: "url", value: server }), t("Save"), chooseServer),
    h("div.choices", h("label",
      h("input", { type: "checkbox", checked: lookUp, onchange: ({ target }) => keep({ lookUp: target.checked }) }),
      t("Look for a report on each YouTube video that I open. This sends four digits of a hash, which many videos share."))),
    keptView(await keptReports()));
}

function keptView(kept) {
  const forget = (keys) => chrome.storage.local.remove(keys).then(draw);
  return kept.length > 0 && h("section.stack",
    h("h2", t("Links kept on this device")),
    h("p", t("These are the analyses that you had made from captions. Forgetting a link does not delete its report, which is on your account page.")),
    kept.map(([key, { videoId, title, server }]) => h("p",
      outsideLink(title || t("Untitled video"), server + address({ video: videoId })), " ", button(t("Forget it"), () => forget(key)))),
    button(t("Forget them all"), () => forget(kept.map(([key]) => key))));
}

async function chooseServer(values) {
  const { origin, protocol } = new URL(values.server);
  if (!/^https?:$/.test(protocol)) throw new Problem("network");
  await keep({ server: origin });
  await draw();
  toast(t("Saved."));
}

async function disconnect() {
  const revoked = await request("DELETE", "/v1/me/extensions/this", { token: "kept" }).then(() => true, (error) => error.status === 401);
  await keep({ token: null });
  await draw();
  if (!revoked) toast(t("The server could not be told. Revoke the extension on your account page too."));
}

draw();
