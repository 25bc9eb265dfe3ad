// Stands before each action that needs an account. The dialog is loaded only when it is needed.

import { adoptFirstSession, isSignedIn } from "./account.js";

/** Asks the reader to sign in if need be. False if they did not. */
export async function ensureSignedIn() {
  adoptFirstSession();
  return isSignedIn() || (await import("./signin.js")).signIn();
}
