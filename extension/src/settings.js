// The extension's settings. Beside them it stores only what kept.js does.

const DEFAULTS = { server: "http://127.0.0.1:8000", token: null, lookUp: false };

export function settings() {
  return chrome.storage.local.get(DEFAULTS);
}

export function keep(changes) {
  return chrome.storage.local.set(changes);
}

export async function sha256(text) {
  return hex(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
}

export function hex(bytes) {
  return Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
