// Takes the place of the web client's module of this name: the extension connects, not signs in.

import { howToConnect, isSignedIn, loadAccount } from "./account.js";
import { dialog } from "./forms.js";
import { t } from "./text.js";

export async function ensureSignedIn() {
  await loadAccount();
  if (!isSignedIn()) dialog(t("Connect the extension")).show(howToConnect());
  return isSignedIn();
}
