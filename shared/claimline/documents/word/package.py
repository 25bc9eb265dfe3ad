"""A Word file's archive: its parts, within limits, whichever dialect they are written in."""

import io
import posixpath
import re
import zipfile
import zlib
from typing import Any, NamedTuple
from urllib.parse import unquote

from lxml import etree

from claimline.documents.blocks import Unreadable
from claimline.method.constants import MB
from claimline.method.messages import message

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
MAX_TAGS = 2_000_000
_MAX_MARKUP_BYTES = 30 * MB
_MAX_UNPACKED_BYTES = 500 * MB
_LOCKED = b"\xd0\xcf\x11\xe0"
# Strict files differ, for our purposes, only in the names of their vocabularies.
_STRICT = re.compile(rb'(?<==["\'])http://purl\.oclc\.org/ooxml/(\w+)/(\w+)')
# What zipfile raises for a broken, encrypted or oddly compressed archive.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


class Relation(NamedTuple):
    kind: str
    target: str
    """An address, or the name of a part."""


class Package:
    """A Word file's zip archive.

    Only the parts that are asked for are unpacked, so pictures cost nothing.
    """

    def __init__(self, data: bytes, max_tags: int = MAX_TAGS) -> None:
        if data.startswith(_LOCKED):
            raise Unreadable(
                message(
                    "file.old_word",
                    "needs a password, or is in Word's old format. Save it as .docx.",
                )
            )
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE:
            raise Unreadable(
                message("file.broken_archive", "is damaged: its archive is cut short or broken.")
            ) from None
        self._names = {name.lower(): name for name in self._archive.namelist()}
        self._bytes_left, self._tags_left, self._max_tags = _MAX_MARKUP_BYTES, max_tags, max_tags
        self.main = self.related("", "officeDocument") or "word/document.xml"

    def body(self) -> Any:
        root = self.xml(self.main)
        if root is None or (body := root.find(f"{W}body")) is None:
            raise Unreadable(
                message("file.not_word", "is a zip archive, but not a Word document."),
                code="not_captions",
            )
        return body

    def xml(self, name: str | None) -> Any:
        """Parse one XML part of the Word file, or return None if it has no such part."""
        if name is None or name.lower() not in self._names:
            return None
        markup = self._markup(name)
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(markup, parser)
        except etree.XMLSyntaxError as error:
            raise Unreadable(
                message(
                    "file.broken_part",
                    "is damaged: {part} is broken at line {line}.",
                    part=name,
                    line=error.lineno,
                )
            ) from None

    def relations(self, part: str) -> dict[str, Relation]:
        folder, name = posixpath.split(part)
        root = self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
        return {
            each.get("Id"): Relation(each.get("Type", "").rpartition("/")[2], _target(each, folder))
            for each in (() if root is None else root)
        }

    def related(self, part: str, kind: str) -> str | None:
        return next((r.target for r in self.relations(part).values() if r.kind == kind), None)

    def regular(self) -> bytes:
        """Return a copy of the Word file in the usual dialect of its XML, with no references to
        missing parts.
        """
        if sum(each.file_size for each in self._archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise _too_large(f"{_MAX_UNPACKED_BYTES // MB} MB")
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
            for name in self._names.values():
                if name.endswith(".rels"):
                    archive.writestr(name, self._without_dangling(name))
                elif name.endswith(".xml"):
                    archive.writestr(name, self._markup(name))
                else:
                    archive.writestr(name, self._unpacked(name))
        return copy.getvalue()

    def _without_dangling(self, name: str) -> bytes:
        root, folder = self.xml(name), posixpath.dirname(posixpath.dirname(name))
        for each in list(root):
            if _target(each, folder).lower() not in self._names:
                each.set("TargetMode", "External")
        return bytes(etree.tostring(root))

    def _markup(self, name: str) -> bytes:
        self._bytes_left -= self._archive.getinfo(self._names[name.lower()]).file_size
        if self._bytes_left < 0:
            raise _too_large(
                message("file.markup", "{n} MB of text and markup", n=_MAX_MARKUP_BYTES // MB)
            )
        markup = self._unpacked(name)
        self._tags_left -= markup.count(b"<")
        if self._tags_left < 0:
            raise _too_large(message("file.tags", "{n:,} tags", n=self._max_tags))
        usual = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/\2", markup)
        return usual.replace(b' w:conformance="strict"', b"", 1)

    def _unpacked(self, name: str) -> bytes:
        entry = self._archive.getinfo(self._names[name.lower()])
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable(
                message(
                    "file.odd_part", "is damaged: {part} is not packed as Word packs it.", part=name
                )
            )
        try:
            with self._archive.open(entry) as part:
                # Asked for no size, zipfile unpacks all that is there, whatever the entry declares.
                return part.read(entry.file_size + 1)
        except _DAMAGE:
            raise Unreadable(
                message("file.packed_part", "is damaged: {part} cannot be unpacked.", part=name)
            ) from None


def _target(relation: Any, folder: str) -> str:
    target = str(relation.get("Target", ""))
    if relation.get("TargetMode") == "External":
        return target
    return posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip("/")


def _too_large(limit: str) -> Unreadable:
    return Unreadable(
        message("file.unpacks", "unpacks to over the limit of {limit}.", limit=limit),
        code="too_large",
    )
