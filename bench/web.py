"""The web client with a 600-passage report, in headless Chromium without a GPU."""

from collections.abc import Iterator

from bench.harness import Row, scratch
from tests.support.samples import reports
from tests.support.service import Hosted
from tests.web.chromium import chromium, executable, open_page
from tests.web.serving import listening, serve_report

_PASSAGES = 600
_FIRST_LOAD_KB = 150
# A frame is due every 16.7 ms, so one that took this long missed its turn.
_LATE_MS = 25
_LATE_PERCENT = 5
_FRAME_CPU_MS = 8
# 100 pixels a frame is a hard flick.
_SCROLL = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const times = [await frame()];
  while (times.length <= 600) {
    scrollBy(0, 100);
    times.push(await frame());
  }
  return times.slice(1).map((time, at) => time - times[at]);
}"""
_SHOWN = """() => new Promise((resolve) => {
  const look = () => document.querySelector(".passage")
    ? requestAnimationFrame(() => resolve(performance.now())) : requestAnimationFrame(look);
  look();
})"""
_LOADED = """() => ["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))
  .filter((entry) => !entry.name.includes("/v1/"))
  .reduce((total, entry) => total + entry.transferSize, 0)"""


def web() -> Iterator[Row]:
    if executable() is None:
        yield Row("Web client", "not measured: no Chromium on PATH")
        return
    report = reports.long(_PASSAGES)
    with (
        scratch() as folder,
        Hosted(folder) as hosted,
        listening(hosted.service) as site,
        chromium() as browser,
    ):
        for width, locale in ((1280, "en-GB"), (390, "fr-FR")):
            complaints: list[str] = []
            page = open_page(browser, complaints, width=width, locale=locale)
            serve_report(page, report)
            yield from _measured(page, f"{site}/#video={report.video.id}", f"{width} px, {locale}")
            page.context.close()
            assert not complaints, complaints


def _measured(page, address: str, where: str) -> Iterator[Row]:
    tools = page.context.new_cdp_session(page)
    # The page's own thread's time, which other work on the machine does not lengthen.
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_ms() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return 1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    page.goto(address, wait_until="commit")
    shown, to_show = page.evaluate(_SHOWN), busy_ms()
    yield Row(f"{_PASSAGES} passages shown, {where}", f"{shown:.0f} ms ({to_show:.0f} ms of CPU)")
    yield _at_most(f"First load, {where}", page.evaluate(_LOADED) / 1000, _FIRST_LOAD_KB, "KB")
    gaps = page.evaluate(_SCROLL)
    each = (busy_ms() - to_show) / len(gaps)
    yield _at_most(f"CPU for a frame of scrolling, {where}", each, _FRAME_CPU_MS, "ms")
    late = 100 * sum(gap > _LATE_MS for gap in gaps) / len(gaps)
    yield _at_most(f"Late frames in scrolling, {where}", late, _LATE_PERCENT, "%")


def _at_most(what: str, value: float, most: float, unit: str) -> Row:
    return Row(what, f"{value:.1f} {unit}", "", f"≤ {most} {unit}", value <= most)
