// The reader's language. English is written in place; the others are in /locales/.

import { readCatalogue } from "./catalogue.js";
import { h } from "./dom.js";
import { recall } from "./stored.js";

export let language = "en";
let catalogue = null;

export async function loadLanguage() {
  const offered = [recall("language"), ...navigator.languages].map((tag) => tag?.slice(0, 2));
  const wanted = offered.find((tag) => tag === "en" || tag === "fr") ?? "en";
  if (wanted !== language) {
    const answer = wanted !== "en" && await fetch(`/locales/${wanted}.po`).catch(() => null);
    catalogue = answer?.ok ? readCatalogue(await answer.text(), wanted) : null;
  }
  language = document.documentElement.lang = catalogue ? wanted : "en";
}

export function t(english, values = {}) {
  return catalogue?.text(english, values) ?? english.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** The form for `n`, which fills `{n}`. */
export function tn(n, one, several, values = {}) {
  return catalogue?.text(one, { n, ...values }) ?? t(n === 1 ? one : several, { n, ...values });
}

/** What the server wrote in a record's field; `at` picks from a list or a map. One with no code is looked up whole. */
export function told(record, field, at) {
  const [english, coded] = [record[field], record.messages?.[field]].map((value) => (at === undefined ? value : value?.[at]));
  if (!catalogue || !english) return english;
  return (coded ? catalogue.message(coded) : catalogue.text(english)) ?? h("span", { lang: "en" }, english);
}

/** A passage's summary is the model's, and stays; only one of our own sentences is translated. */
export function summaryOf({ summary }) {
  return catalogue?.text(summary) ?? summary;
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
  if (!formatters.has(key)) formatters.set(key, new Kind(catalogue ? language : "en-GB", options));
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
