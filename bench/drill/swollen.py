"""Small files that cost a careless reader minutes or gigabytes."""

import io
import struct
import zipfile
from collections.abc import Iterator, Mapping

import docx

from claimline.method.constants import MB

SAID = "The Alder Dam is 168 metres tall."
_BODY = "word/document.xml"


def drafts() -> Iterator[tuple[str, str, bytes, str | None]]:
    """Yield what each is, its name, its bytes, and the words that refuse it: None if it is read."""
    stars = "*" * 1000
    emphasised = f"# The dam\n\n{stars}{SAID}{stars}\n"
    yield "Emphasis 500 deep", "draft.md", emphasised.encode(), None
    yield "30,000 empty runs in Word", "draft.docx", _word(b"<w:r/>" * 30_000), None
    yield "3,000,000 empty runs in Word", "draft.docx", _word(b"<w:r/>" * 3_000_000), "tags"
    understated = _understated(_word(b" " * 300 * MB))
    yield "A Word file of 300 MB that says 1 KB", "draft.docx", understated, "damaged"


def proof() -> bytes:
    report = b'{"schema":1,"passages":[' + b"{}," * 3_000_000 + b"{}]}"
    manifest = b'{"format":1,"files":{}}'
    return _zipped({"manifest.json": manifest, "report.json": report, "publishers.toml": b""})


def _word(filling: bytes) -> bytes:
    """Return a Word file of one sentence, with this markup before it."""
    document = docx.Document()
    document.add_paragraph(SAID)
    document.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return _zipped(parts | {_BODY: parts[_BODY].replace(b"<w:p>", b"<w:p>" + filling, 1)})


def _understated(archive: bytes) -> bytes:
    """Change the size that the zip's directory gives, which lies 22 bytes before the name."""
    changed = bytearray(archive)
    struct.pack_into("<I", changed, archive.rindex(_BODY.encode() + b"PK") - 22, 1000)
    return bytes(changed)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()
