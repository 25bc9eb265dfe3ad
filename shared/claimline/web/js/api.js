// The public API.

/** A refusal, from a problem document, or `network` when no answer came. */
export class Problem extends Error {
  constructor(code, detail = "", status = 0, retryAfter = 0, messages = {}) {
    super(detail);
    Object.assign(this, { code, detail, status, retryAfter, messages });
  }
}

let transport = (url, options) => fetch(url, options);

/** For the extension, whose requests go through its background script. */
export function useTransport(send) {
  transport = send;
}

export async function reach(url, options) {
  try {
    return await transport(url, { credentials: "omit", cache: "no-cache", ...options });
  } catch {
    throw new Problem("network");
  }
}

/** Options: `token`, `body`, and `key` for a request that must not be carried out twice. */
export async function request(method, path, { token, body, key } = {}) {
  const headers = {};
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body) headers["Content-Type"] = "application/json";
  if (key) headers["Idempotency-Key"] = key;
  const response = await reach(path, { method, headers, body: body && JSON.stringify(body) });
  if (response.ok) return response;
  const { code = "unavailable", detail, messages } = await response.json().catch(() => ({}));
  throw new Problem(code, detail, response.status, Number(response.headers.get("Retry-After")), messages);
}

/** A public read. It never carries the token, so the server cannot tell who reads what. */
export async function read(path) {
  return (await request("GET", path)).json();
}

/** For printing, which waits for no promise. Null if it fails. */
export function readNow(path) {
  const asking = new XMLHttpRequest();
  try {
    asking.open("GET", path, false);
    asking.send();
    return asking.status === 200 ? JSON.parse(asking.responseText) : null;
  } catch {
    return null;
  }
}

/** Gives an Idempotency-Key for each body: the same one for as long as the body is the same. */
export function attempts() {
  let last = null;
  return (body) => {
    const text = JSON.stringify(body);
    if (last?.text !== text) last = { text, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    return last.key;
  };
}

/** Asks once, unless asking fails. */
export function once(ask) {
  let answer = null;
  return () => (answer ??= ask().catch((error) => {
    answer = null;
    throw error;
  }));
}

export const config = once(() => read("/v1/config"));
export const method = once(() => read("/v1/method"));
