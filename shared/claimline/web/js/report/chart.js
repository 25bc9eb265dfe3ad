// A table's series, with the claim marked on it. `render/_chart.py` is the export's twin.

import { facts, h } from "../dom.js";
import { number, t, told } from "../text.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [8, 352, 18, 100];
const KEYS = ["━", "╍", "┈"];

/** Nothing where there are not two periods to draw a line between. */
export function chartView(figures) {
  const points = figures?.lines.flatMap((line) => line.points).filter(([period]) => period) ?? [];
  const periods = [...new Set(points.map(([period]) => period))].sort((a, b) => month(a) - month(b));
  if (periods.length < 2) return null;
  const [first, last] = [periods[0], periods.at(-1)];
  const claimed = figures.claimed.filter(({ period }) => periods.includes(period));
  const valued = claimed.filter(({ value }) => value !== null);
  const values = [...points.map(([, value]) => value), ...valued.map(({ value }) => value)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const x = (period) => LEFT + (RIGHT - LEFT) * (month(period) - month(first)) / (month(last) - month(first));
  const y = (value) => BOTTOM - (BOTTOM - TOP) * (high > low ? (value - low) / (high - low) : 0.5);
  const isDrawn = (cell) => figures.lines.some(({ place, points: own }) => place === cell.place && own.some(([period]) => period === cell.period));
  const cells = figures.sums.flatMap((sum) => [sum.cells[0], sum.cells.at(-1)]).map((at) => figures.cells[at]).filter(isDrawn);
  const short = (value) => number(value, Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
  const working = told(figures, "working");
  const label = `${t("Chart of {series}, {first} to {last}.", { series: figures.series, first, last })} ${working.textContent ?? working}`;
  return h("div.chart",
    h("svg", { viewBox: "0 0 360 120", role: "img", "aria-label": label },
      h("text", { x: LEFT, y: 10 }, t("Scale: {low} to {high}", { low: short(low), high: short(high) }), " ", figures.unit),
      claimed.map(({ period }) => h("line.when", { x1: x(period), x2: x(period), y1: 14, y2: 104 })),
      figures.lines.map((line, at) => h(`polyline.line${at + 1}`, { points: line.points.map(([period, value]) => `${x(period)},${y(value)}`).join(" ") })),
      cells.map(({ period, value }) => h("circle", { cx: x(period), cy: y(value), r: 3 })),
      valued.map(({ period, value }) => h("path.claimed", { d: `M${x(period)} ${y(value)}m0 -6l6 6l-6 6l-6 -6z` })),
      h("text", { x: LEFT, y: 117 }, first),
      h("text", { x: RIGHT, y: 117, "text-anchor": "end" }, last)),
    facts(
      ...figures.lines.map(({ place }, at) => place && [h("span", { "aria-hidden": "true" }, KEYS[at]), " ", h("bdi", place)]),
      t("● Cells used"),
      claimed.length > 0 && (valued.length > 0 ? t("◇ The claim") : t("┆ The claim’s period"))));
}

/** The first month of `2019`, `2019-Q3`, `2019-07` or `2019/20`. */
function month(period) {
  const [, year, quarter, part] = period.match(/^(\d+)(?:-(Q)?(\d+))?/);
  return year * 12 + (part ? (part - 1) * (quarter ? 3 : 1) : 0);
}
