// Forms and dialogs, with the same waiting and error states everywhere.

import { button, fill, h } from "./dom.js";
import { problemText } from "./problems.js";
import { t } from "./text.js";

const TOAST_MS = 6000;
let toastTimer;

/** `send(values)` may be slow and may throw: the form waits, and says what went wrong. */
export function form(fields, action, send) {
  const problem = h("div", { role: "alert" });
  const submit = h("button.primary", action);
  const element = h("form.stack", { onsubmit }, fields, problem, h("div.actions", submit));

  async function onsubmit(event) {
    event.preventDefault();
    // Not `disabled`, which would drop the keyboard's focus.
    if (submit.ariaDisabled) return;
    submit.ariaDisabled = "true";
    fill(problem);
    try {
      await send(Object.fromEntries(new FormData(element)));
    } catch (error) {
      fill(problem, problemNotice(error));
    } finally {
      submit.ariaDisabled = null;
    }
  }
  return element;
}

export function problemNotice(error) {
  return h("p.notice.problem", problemText(error));
}

export function field(label, attributes, hint) {
  const input = h(attributes.rows ? "textarea" : "input", { required: true, ...attributes });
  // To a browser, spaces alone fill a required field.
  input.addEventListener("input", () => input.setCustomValidity(input.required && /^\s+$/.test(input.value) ? t("Write something here.") : ""));
  return h("label.field", h("span", label), input, hint && h("span.small", hint));
}

/** Radio buttons from `{value: label}`, with the first one chosen. */
export function choices(legend, name, options) {
  return h("fieldset.choices", h("legend", legend), Object.entries(options).map(([value, label], index) =>
    h("label", h("input", { type: "radio", name, value, checked: index === 0 }), h("span", label))));
}

/** A drop-down list from `{value: label}`. */
export function select(label, name, options) {
  return h("label.field", h("span", label), h("select", { name }, Object.entries(options).map(([value, text]) => h("option", { value }, text))));
}

/** Fields that are shown, required and sent only while `value`, or one of a list of them, is chosen among some `choices`. */
export function shownWhen(radios, value, ...children) {
  const element = h("fieldset.stack", children);
  const sync = () => (element.hidden = element.disabled = ![value].flat().includes(radios.querySelector(":checked").value));
  radios.addEventListener("change", sync);
  sync();
  return element;
}

export function waiting(message = t("Loading…")) {
  return h("p.waiting", { role: "status" }, message);
}

/** Opens a modal dialog. `show` replaces what is under its title. */
export function dialog(title) {
  const body = h("div.stack", { tabindex: -1 });
  const close = () => element.close();
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() },
    h("div.dialog-head", h("h2", title), button(t("Close"), close, { class: ["plain"] })), body);
  document.body.append(element);
  element.showModal();
  return {
    close,
    closed: new Promise((resolve) => element.addEventListener("close", resolve)),
    show(...children) {
      fill(body, children);
      (body.querySelector("input:checked, input:not([type=radio]), textarea") ?? body).focus();
    },
  };
}

/** A dialog that waits for what `build` gives. */
export async function loaded(title, build) {
  const box = dialog(title);
  box.show(waiting());
  box.show(await build(box).catch(problemNotice));
}

export function toast(...message) {
  const element = fill(document.querySelector("#toast"), message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), TOAST_MS);
}

/** A list that the API gives a page at a time. `fetchPage(query)` answers with `next`; `draw` makes its items. */
export function pages(fetchPage, draw, emptyMessage) {
  const element = h("div", waiting());

  async function more(cursor) {
    const foot = element.lastElementChild;
    const again = (words) => button(words, ({ target }) => {
      target.disabled = true;
      more(cursor);
    });
    try {
      const page = await fetchPage(new URLSearchParams(cursor ? { cursor } : {}));
      const items = [draw(page)].flat();
      if (!items.length && !cursor) items.push(h("p.empty", emptyMessage));
      const following = cursor;
      cursor = page.next;
      foot.replaceWith(...items, ...(cursor ? [again(t("Show more"))] : []));
      if (following) items[0]?.querySelector("a")?.focus();
    } catch (error) {
      foot.replaceWith(h("div", problemNotice(error), again(t("Try again"))));
    }
  }
  more(null);
  return element;
}
