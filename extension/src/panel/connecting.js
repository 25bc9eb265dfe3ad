// Connecting from a service's account page. The token is made here, and the page is given only its hash.

import { account, loadAccount } from "../js/account.js";
import { fill, h } from "../js/dom.js";
import { form } from "../js/forms.js";
import { t } from "../js/text.js";
import { hex, keep, settings, sha256 } from "../settings.js";
import { page } from "./page.js";

const WAITS_MS = [100, 200, 400, 800, 1500, 3000, 5000];

export function connectionView(server) {
  // Any page can offer this, so the viewer is shown where their checks would go.
  const question = h("p", t("Connect the extension to {server}? What you ask it to check will be sent there.", { server }));
  const element = h("div", form(question, t("Connect"), async () => {
    const before = await settings();
    const token = `clx_${hex(crypto.getRandomValues(new Uint8Array(32)))}`;
    await keep({ server, token });
    await page("register", await sha256(token));
    try {
      const me = await registered([...WAITS_MS]);
      fill(element, h("p", { role: "status" }, t("Connected as {name}.", { name: me.name || me.id })));
    } catch (error) {
      await keep(before);
      throw error;
    } finally {
      await loadAccount();
    }
  }));
  return element;
}

async function registered(waits) {
  await new Promise((resolve) => setTimeout(resolve, waits.shift()));
  return account().catch((error) => (waits.length ? registered(waits) : Promise.reject(error)));
}
