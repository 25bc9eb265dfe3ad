"""One source, and the web client's own modules, styles and catalogues, laid out for a browser."""

import json
import posixpath
import re
import shutil
import uuid
from copy import deepcopy
from importlib.metadata import version
from pathlib import Path
from typing import Any

from claimline.render import locales
from claimline.render.locales import marked, speaking, t

SOURCE = Path(__file__).parent / "src"
WEB = locales.FOLDER.parent
BROWSERS: dict[str, dict[str, Any]] = {
    "chrome": {
        "background": {"service_worker": "background.js", "type": "module"},
        "minimum_chrome_version": "120",
    },
    "firefox": {
        "background": {"scripts": ["background.js"], "type": "module"},
        "browser_specific_settings": {
            "gecko": {
                "strict_min_version": "142.0",
                "data_collection_permissions": {"required": ["websiteContent", "browsingActivity"]},
            }
        },
    },
}
_FIREFOX_ID = re.compile(r"\{[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\}|[\w.-]*@[\w.-]+", re.I | re.A)
_MAX_ID_CHARS = 80
_IMPORT = re.compile(r'^import .* from "(.+)";$', re.MULTILINE)
_DESCRIPTION = marked("Checks what a video claims, and shows the sentence from each source.")
# Said where no module can be imported: in the page's script, and in the browser's own menu.
_OUTSIDE_THE_PANEL = (marked("Fact-check"), marked("Fact-check this with Claimline"))


def firefox_id(given: str | None, kept: Path) -> str:
    """Return the id that was given, or else this checkout's own. Mozilla signs an id for one
    account only, so no two operators can share one."""
    if not given and not kept.exists():
        kept.write_text(_new_id() + "\n")
    id = given or kept.read_text().strip()
    if len(id) > _MAX_ID_CHARS or not _FIREFOX_ID.fullmatch(id):
        raise ValueError("A Firefox id is like name@your.example, or is a UUID in braces.")
    return id


def _new_id() -> str:
    return f"{{{uuid.uuid4()}}}"


def build(browser: str, folder: Path, add_on_id: str | None = None) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(SOURCE, folder)
    for name in ("styles", "locales"):
        shutil.copytree(WEB / name, folder / name)
    shutil.copy(WEB / "icon-192.png", folder)
    for script in list(folder.rglob("*.js")):
        _add_imports(script.relative_to(folder).as_posix(), folder)
    manifest = json.loads((SOURCE / "manifest.json").read_text())
    manifest |= {"version": version("claimline")} | deepcopy(BROWSERS[browser])
    if browser == "firefox":
        manifest["browser_specific_settings"]["gecko"]["id"] = add_on_id or _new_id()
    _write(folder / "manifest.json", manifest)
    for language in locales.languages():
        keys = {re.sub(r"\W", "_", text): text for text in _OUTSIDE_THE_PANEL}
        with speaking(language):
            texts = (keys | {"description": _DESCRIPTION}).items()
            messages = {key: {"message": t(text)} for key, text in texts}
        _write(folder / "_locales" / language / "messages.json", messages)
    return folder


def _add_imports(script: str, folder: Path) -> None:
    """Whatever it imports that the extension has no module of its own for."""
    for imported in _IMPORT.findall((folder / script).read_text("utf-8")):
        name = posixpath.normpath(posixpath.join(posixpath.dirname(script), imported))
        if not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(WEB / name, folder / name)
            _add_imports(name, folder)


def _write(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", "utf-8")
