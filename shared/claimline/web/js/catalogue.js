// Reads a gettext catalogue. It touches neither the page nor the network; locales.py is its twin.

const CATEGORIES = ["zero", "one", "two", "few", "many", "other"];

/** Gives `text(english, values)` and `message({code, params})`. Each is undefined if it cannot be said. */
export function readCatalogue(po, language) {
  const [byEnglish, byCode] = [new Map(), new Map()];
  for (const { msgctxt: code, msgid: english, forms } of po.split(/\r?\n\r?\n/).map(entry)) {
    if (code) byCode.set(code, forms);
    if (!code || !byEnglish.has(english)) byEnglish.set(english, forms);
  }
  const [plurals, lists, numbers] = [Intl.PluralRules, Intl.ListFormat, Intl.NumberFormat].map((Kind) => new Kind(language));
  const order = CATEGORIES.filter((name) => plurals.resolvedOptions().pluralCategories.includes(name));

  function filled(forms, values) {
    const template = forms?.[order.indexOf(plurals.select(values.n))] ?? forms?.at(-1);
    // Every second piece is a slot's name.
    const pieces = template?.split(/\{(\w+)\}/).map((piece, index) => (index % 2 ? slot(values[piece]) : piece));
    return whole(pieces)?.join("");
  }

  function slot(value) {
    if (Array.isArray(value)) return whole(value.map(slot)) && lists.format(value.map(slot));
    if (value?.code) return message(value);
    return typeof value === "number" ? numbers.format(value) : value;
  }

  function message({ code, params }) {
    if (code === "language") return /^[a-z]{2,3}$/.test(params.tag) ? new Intl.DisplayNames(language, { type: "language" }).of(params.tag) : params.tag;
    return code === "sentences" ? whole(params.parts.map(slot))?.join(params.between ?? " ") : filled(byCode.get(code), params);
  }

  return { message, text: (english, values = {}) => filled(byEnglish.get(english), values) };
}

function whole(pieces) {
  return pieces?.includes(undefined) ? undefined : pieces;
}

function entry(block) {
  const found = { forms: [] };
  // A line that is only a string continues the one before.
  for (const [, name, quoted] of block.replace(/"\r?\n"/g, "").matchAll(/^(msg\S+) (".*")/gm)) {
    if (name.startsWith("msgstr")) found.forms.push(JSON.parse(quoted));
    else found[name] = JSON.parse(quoted);
  }
  return found;
}
