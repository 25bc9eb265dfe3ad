// The line to the script on the page. The page's own scripts can neither hear it nor speak on it.

const waiting = new Map();
let port = null;
let asked = 0;

/** Once the script has shown its pass, `onEvent({event, ...})` hears what happens on the page. */
export function listen(onEvent) {
  addEventListener("message", async ({ data, ports }) => {
    const { pass } = await chrome.storage.local.get("pass");
    if (port || !pass || data !== pass || !ports[0]) return;
    port = ports[0];
    await chrome.storage.local.remove("pass");
    port.onmessage = ({ data: message }) => {
      if (message.event) return onEvent(message);
      waiting.get(message.id)(message.answer);
      waiting.delete(message.id);
    };
  });
}

export function page(ask, value) {
  return new Promise((resolve) => {
    waiting.set(++asked, resolve);
    port.postMessage({ id: asked, ask, value });
  });
}
