// Who is signed in, and requests in their name.

import { Problem, request } from "./api.js";
import { recall, remember } from "./stored.js";

// Whose session this page was drawn for. Another tab can change the one that is stored.
let shownFor = owner();

function owner() {
  const session = recall("session");
  return session && (session.id ?? session.refresh ?? session.token);
}

export function isSignedIn() {
  return recall("session") !== null;
}

/** `{token}` for a local account; Firebase adds `id`, `refresh` and `expires`. `null` signs out. */
export function setSession(session) {
  remember("session", session);
  shownFor = owner();
  dispatchEvent(new Event("account"));
}

/** Call as a page begins to be drawn: its actions are for the account that is signed in now. */
export function adoptSession() {
  shownFor = owner();
}

/** Take up a session that another tab began, if this page was drawn for nobody. */
export function adoptFirstSession() {
  if (!shownFor && isSignedIn()) setSession(recall("session"));
}

export function sessionHasChanged() {
  return owner() !== shownFor;
}

async function token() {
  let session = recall("session");
  if (session && sessionHasChanged()) throw new Problem("other_account");
  if (session?.refresh && session.expires < Date.now()) {
    const used = session.refresh;
    session = { ...(await (await import("./firebase.js")).refreshed(used)), id: shownFor };
    // The reader may have signed out while we waited.
    if (recall("session")?.refresh === used) remember("session", session);
  }
  if (!session) throw new Problem("not_signed_in", "", 401);
  return session.token;
}

/** The response itself, for a caller that needs its headers or bytes. */
export async function send(method, path, body, key) {
  try {
    return await request(method, path, { token: await token(), body, key });
  } catch (error) {
    if (error.status === 401 && isSignedIn()) setSession(null);
    throw error;
  }
}

export async function act(method, path, body, key) {
  const response = await send(method, path, body, key);
  return response.status === 204 ? null : response.json();
}

export function account() {
  return act("GET", "/v1/me");
}

export async function isModerator() {
  return isSignedIn() && account().then((me) => me.roles.includes("moderator"), () => false);
}
