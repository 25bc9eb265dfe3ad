"""The system's Chromium, kept to loopback."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def executable():
    return next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable(), args=_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def with_extension(folder, profile):
    """A profile with this extension loaded, which Playwright's own headless mode would not do."""
    flags = [*_FLAGS, "--headless=new", f"--load-extension={folder}"]
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=executable(),
            headless=False,
            args=flags,
            ignore_default_args=["--disable-extensions"],
            viewport={"width": 1280, "height": 800},
            locale="en-GB",
        )
        try:
            yield context
        finally:
            context.close()


def open_page(browser, complaints, *, width=1280, height=900, **options):
    """A page in a fresh profile. Script errors, policy violations and any request that would
    leave the machine are added to `complaints`."""

    def refuse(route):
        complaints.append(f"Request to {route.request.url}")
        route.abort()

    def on_console(message):
        # The browser logs every 4xx answer, which the API gives on purpose.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            complaints.append(message.text)

    options = {"locale": "en-GB", "service_workers": "block"} | options
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    context.route(_leaves_the_machine, refuse)
    context.on("weberror", lambda error: complaints.append(str(error.error)))
    context.on("console", on_console)
    return context.new_page()


def _leaves_the_machine(url):
    address = urlsplit(url)
    return address.scheme in ("http", "https") and address.hostname != "127.0.0.1"
