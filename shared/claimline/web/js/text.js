// The reader's language. English is written in place, and is the key to its translation.

import { recall } from "./stored.js";

export let language = "en";
let french = null;

export async function loadLanguage() {
  const offered = [recall("language"), ...navigator.languages].map((tag) => tag?.slice(0, 2));
  const wanted = offered.find((tag) => tag === "en" || tag === "fr");
  french = wanted === "fr" ? await import("./fr/french.js").catch(() => null) : null;
  language = document.documentElement.lang = french ? "fr" : "en";
}

export function t(english, values = {}) {
  const template = french?.translate(english) ?? english;
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** The form for `n`, which fills `{n}`. French, unlike English, counts 0 as singular. */
export function tn(n, one, several, values = {}) {
  return t(n === 1 || (n === 0 && french) ? one : several, { n, ...values });
}

/** Sentences that the server wrote, as nodes. `names` inside them are never translated. */
export function told(english, names = []) {
  return french && english ? french.retell(english, names) : english;
}

export function clock(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** The seconds in `12:34`, or NaN. */
export function fromClock(text) {
  if (!/^\d{1,5}(:[0-5]?\d){0,2}$/.test(text.trim())) return NaN;
  return text.split(":").reduce((total, part) => total * 60 + Number(part), 0);
}

// Making a formatter costs far more than using one, and a long report has a thousand dates.
const formatters = new Map();

function formatter(Kind, options) {
  const key = language + JSON.stringify(options);
  if (!formatters.has(key)) formatters.set(key, new Kind(french ? "fr" : "en-GB", options));
  return formatters.get(key);
}

export function number(value, options = {}) {
  return formatter(Intl.NumberFormat, options).format(value);
}

/** Null where the tag is no language's. */
export function languageName(tag) {
  return /^[a-z]{2,3}$/.test(tag) ? new Intl.DisplayNames(language, { type: "language" }).of(tag) : null;
}

export function percent(value) {
  return number(value / 100, { style: "percent" });
}

/** An ISO date, no more precise than it was stated. */
export function date(iso) {
  const parts = /^(\d{4})(?:-(\d\d))?(?:-(\d\d))?(?:T|$)/.exec(iso ?? "");
  if (!parts) return iso;
  const [, year, month, day] = parts;
  const options = { year: "numeric", month: month && "long", day: day && "numeric", timeZone: "UTC" };
  return formatter(Intl.DateTimeFormat, options).format(Date.UTC(year, (month ?? 1) - 1, day ?? 1));
}

export function dateAndTime(iso) {
  const options = { dateStyle: "medium", timeStyle: "short" };
  return formatter(Intl.DateTimeFormat, options).format(new Date(iso));
}
