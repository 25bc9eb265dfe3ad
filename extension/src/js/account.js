// Takes the place of the web client's module of this name. The background adds the real token.

import { settings } from "../settings.js";
import { Problem, request, useTransport } from "./api.js";
import { h, outsideLink } from "./dom.js";
import { t } from "./text.js";

let signedIn = false;
export let server = "";

useTransport(async (path, { method, headers, body }) => {
  const answer = await chrome.runtime.sendMessage({ request: { path, method, headers, body } });
  return new Response(answer.text || null, answer);
});

export async function loadAccount() {
  const kept = await settings();
  [server, signedIn] = [kept.server, Boolean(kept.token)];
}

export function isSignedIn() {
  return signedIn;
}

export async function act(method, path, body, key) {
  const response = await request(method, path, { token: "kept", body, key }).catch((error) => (
    Promise.reject(error.status === 401 ? new Problem("not_connected") : error)));
  return response.status === 204 ? null : response.json();
}

export function account() {
  return act("GET", "/v1/me");
}

export function howToConnect() {
  return h("p.notice", t("Reading reports needs no account. For the rest, open your account page and press Claimline’s button in the toolbar."),
    " ", outsideLink(t("Your account"), `${server}/#page=account`));
}
