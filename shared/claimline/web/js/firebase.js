// Firebase Auth through its REST API: a link by email, and no password to keep.

import { Problem, config, reach } from "./api.js";
import { language } from "./text.js";

const ACCOUNTS = "https://identitytoolkit.googleapis.com/v1/accounts";
const TOKENS = "https://securetoken.googleapis.com/v1/token";
const RENEW_EARLY_SECONDS = 120;
const CODES = {
  INVALID_EMAIL: "wrong_email",
  INVALID_OOB_CODE: "spent_link",
  EXPIRED_OOB_CODE: "spent_link",
  TOO_MANY_ATTEMPTS_TRY_LATER: "rate_limited",
  QUOTA_EXCEEDED: "rate_limited",
  TOKEN_EXPIRED: "not_signed_in",
  INVALID_REFRESH_TOKEN: "not_signed_in",
  USER_NOT_FOUND: "not_signed_in",
  USER_DISABLED: "not_signed_in",
};

async function post(url, options) {
  const key = (await config()).firebase?.apiKey;
  if (!key) throw new Problem("no_sign_in");
  // A key that is restricted to this site is honoured only if the request names the site.
  const response = await reach(`${url}?${new URLSearchParams({ key })}`, { method: "POST", referrerPolicy: "strict-origin", ...options });
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  const name = answer.error?.message?.split(" ")[0];
  const code = CODES[name] ?? (response.status < 500 ? "no_sign_in" : "unavailable");
  throw new Problem(code, "", code === "not_signed_in" ? 401 : 0);
}

function call(action, body) {
  const headers = { "Content-Type": "application/json", "X-Firebase-Locale": language };
  return post(`${ACCOUNTS}:${action}`, { headers, body: JSON.stringify(body) });
}

function session(token, refresh, seconds) {
  return { token, refresh, expires: Date.now() + (seconds - RENEW_EARLY_SECONDS) * 1000 };
}

export function sendLink(email) {
  // The bare origin: which report the reader had open is not Google's to know.
  return call("sendOobCode", { requestType: "EMAIL_SIGNIN", email, continueUrl: `${location.origin}/`, canHandleCodeInApp: true });
}

export async function fromLink(email, oobCode) {
  const answer = await call("signInWithEmailLink", { email, oobCode });
  return { ...session(answer.idToken, answer.refreshToken, answer.expiresIn), id: answer.localId };
}

export async function refreshed(refreshToken) {
  const answer = await post(TOKENS, { body: new URLSearchParams({ grant_type: "refresh_token", refresh_token: refreshToken }) });
  return session(answer.id_token, answer.refresh_token, answer.expires_in);
}
