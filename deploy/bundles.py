"""What is uploaded: a zip file for each function, and a folder for Firebase Hosting."""

import hashlib
import io
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from deploy.layout import FUNCTIONS, PACKAGE, REQUIREMENTS, ROOT

_LEFT_OUT = (
    "__main__.py",
    "cli",
    "engines/local",
    "mcp",
    "documents/pictures/ocr.py",
    "documents/pictures/decoding.py",
)


def build_functions(folder: Path) -> dict[str, Path]:
    """The same sources give the same name and bytes, so an unchanged function is not rebuilt."""
    folder.mkdir(parents=True)
    files = {path.relative_to(PACKAGE.parent).as_posix(): path for path in _package_files()}
    contents = {name: path.read_bytes() for name, path in files.items()}
    contents |= _compiled(contents) | _metadata()
    shared = _zipped(contents | {"requirements.txt": REQUIREMENTS.read_bytes()})
    bundles = {}
    for name in FUNCTIONS:
        data = _zipped({"main.py": (ROOT / "functions" / name / "main.py").read_bytes()}, shared)
        bundles[name] = folder / f"{name}-{hashlib.sha256(data).hexdigest()[:16]}.zip"
        bundles[name].write_bytes(data)
    return bundles


def build_hosting(folder: Path, site: str, region: str) -> None:
    """firebase.json has no variables, and the CLI uploads only from beneath it. Hence a copy."""
    config = json.loads((ROOT / "firebase.json").read_bytes())
    hosting = config["hosting"]
    shutil.copytree(ROOT / hosting["public"], folder / hosting["public"])
    for name in config["firestore"].values():
        shutil.copy(ROOT / name, folder)
    hosting["site"] = site
    for rewrite in hosting["rewrites"]:
        rewrite["run"]["region"] = region
    (folder / "firebase.json").write_text(json.dumps(config, indent=2), encoding="utf-8")


def _package_files() -> Iterator[Path]:
    for path in PACKAGE.rglob("*"):
        inside = path.relative_to(PACKAGE)
        stray = any(part.startswith(".") or part == "__pycache__" for part in inside.parts)
        if path.is_file() and not stray and not any(map(inside.is_relative_to, _LEFT_OUT)):
            yield path


def _compiled(contents: dict[str, bytes]) -> dict[str, bytes]:
    """Without these, each cold start compiles the package. Another Python version ignores them."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, content in contents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        # In a new process, because the bytes depend on which strings it has already seen.
        command = [sys.executable, "-I", "-m", "compileall", "-q", PACKAGE.name]
        subprocess.run([*command, "--invalidation-mode", "checked-hash"], cwd=folder, check=True)
        made = folder.rglob("*.pyc")
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in made}


def _metadata() -> dict[str, bytes]:
    """The package is copied in, not installed, yet it asks for its own version."""
    number = version("claimline")
    text = f"Metadata-Version: 2.1\nName: claimline\nVersion: {number}\n"
    return {f"claimline-{number}.dist-info/METADATA": text.encode()}


def _zipped(contents: dict[str, bytes], added_to: bytes = b"") -> bytes:
    buffer = io.BytesIO(added_to)
    with zipfile.ZipFile(buffer, "a") as archive:
        for name, content in sorted(contents.items()):
            entry = zipfile.ZipInfo(name)  # Dated 1980, whenever it is made.
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
