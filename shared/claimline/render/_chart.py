"""Where a series' points fall in a small chart. `web/js/report/chart.js` is the client's twin."""

from typing import NamedTuple

from claimline.figures.series.periods import period_of
from claimline.method.report.cells import TableFigures, shown
from claimline.render.locales import t

WIDTH, HEIGHT = 360, 120
LEFT, RIGHT, TOP, BOTTOM = 8, 352, 18, 100

Point = tuple[float, float]


class Chart(NamedTuple):
    lines: list[tuple[str, str]]
    """Each place, with its points as SVG lists them."""
    cells: list[Point]
    claimed: list[tuple[float, float | None]]
    periods: tuple[str, str]
    scale: str


def chart(figures: TableFigures) -> Chart | None:
    """Lay out a small line chart of a table's figures, or return None if it has fewer than two
    periods.
    """
    points = [point for line in figures.lines for point in line.points if period_of(point[0])]
    periods = sorted({period for period, _ in points}, key=_month)
    if len(periods) < 2 or (first := _month(periods[0])) == (last := _month(periods[-1])):
        return None
    claimed = [each for each in figures.claimed if each.period in periods]
    values = [value for _, value in points] + [c.value for c in claimed if c.value is not None]
    low, high = min(values), max(values)

    def x(period: str) -> float:
        return round(LEFT + (RIGHT - LEFT) * (_month(period) - first) / (last - first), 1)

    def y(value: float) -> float:
        return round(
            BOTTOM - (BOTTOM - TOP) * ((value - low) / (high - low) if high > low else 0.5), 1
        )

    drawn = {(line.place, period) for line in figures.lines for period, _ in line.points}
    ends = (
        figures.cells[each.cells[at]]
        for each in figures.sums
        for at in (0, -1)
        if max(each.cells, default=len(figures.cells)) < len(figures.cells)
    )
    return Chart(
        lines=[
            (line.place, " ".join(f"{x(p)},{y(v)}" for p, v in line.points))
            for line in figures.lines
        ],
        cells=[
            (x(c.period), y(c.value)) for c in dict.fromkeys(ends) if (c.place, c.period) in drawn
        ],
        claimed=[
            (x(each.period), None if each.value is None else y(each.value)) for each in claimed
        ],
        periods=(periods[0], periods[-1]),
        scale=t("Scale: {low} to {high}", low=shown(low, 3), high=shown(high, 3)),
    )


def _month(label: str) -> int:
    return period.first if (period := period_of(label)) else 0
