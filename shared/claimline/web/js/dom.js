// Building the page. Strings only ever become text nodes: nothing here parses HTML.

const SVG_TAGS = new Set(["svg", "rect", "line", "polyline", "circle", "path", "text"]);

/** `h("p.small", {lang: "en"}, "text", child)`. Attributes are optional; `onclick` adds a listener. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") classes.push(...value);
    else if (isShown(value)) element.setAttribute(name, value === true ? "" : value);
  }
  for (const name of classes) if (name) element.classList.add(name);
  element.append(...nodes(rest));
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
  return element;
}

function nodes(children) {
  return children.flat(Infinity).filter((child) => isShown(child) && child !== "");
}

function isShown(value) {
  return value !== null && value !== undefined && value !== false;
}

/** A link to another site, or plain text if the address is not http(s). */
export function outsideLink(text, url) {
  if (!/^https?:\/\//i.test(url ?? "")) return h("bdi", text);
  const attributes = { href: url, target: "_blank", rel: "noreferrer", dir: "auto" };
  return h("a", { ...attributes, "data-address": url.split("#")[0] }, text);
}

/** A line of short facts with dots between them. */
export function facts(...items) {
  return h("p.facts", items.filter(Boolean).map((item) => [h("span", item), " "]));
}

export function button(text, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, text);
}

export function table(heads, rows) {
  return h("table",
    h("thead", h("tr", heads.map((head) => h("th", { scope: "col" }, head)))),
    h("tbody", rows.map((row) => h("tr", row.map((cell) => h("td", cell))))));
}

/** Runs a change that rebuilds `within`, and puts the focus back on the control with the same `data-key`. */
export function keepingFocus(within, change) {
  const key = within.contains(document.activeElement) && document.activeElement.dataset.key;
  change();
  if (key) within.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function download(name, blob) {
  const url = URL.createObjectURL(blob);
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
