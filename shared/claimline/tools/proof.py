"""A report with all that an audit of it needs, as one zip file. Nothing in it is ever unpacked."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field, ValidationError

from claimline.errors import BadInput
from claimline.evidence.publishers import Publishers
from claimline.evidence.receipts import text_key
from claimline.method.constants import MB
from claimline.method.ids import sha256
from claimline.method.model import Model
from claimline.method.report.own_documents import own_file
from claimline.method.report.report import Report
from claimline.method.views.sharing import for_others, private_documents_in
from claimline.pipeline.second_pass.reading import DocumentLookup
from claimline.ports.storage import Blobs, read_blob
from claimline.tools.audit import Audit, Auditor, Difference, figures_in, receipts_in
from claimline.tools.saved_reports import read_report, refuse_too_many_values

FORMAT = 1
MAX_BYTES = 200 * MB
_MAX_FILES = 20_000
_MANIFEST, _REPORT, _PUBLISHERS = "manifest.json", "report.json", "publishers.toml"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class _Manifest(Model):
    format: int
    files: dict[str, str] = Field(fail_fast=True)
    """Each other file's SHA-256."""


def own_documents_in(report: Report) -> list[str]:
    return sorted({own_file(url) or url for url in private_documents_in(for_others(report))})


def bundle(report: Report, page: bytes, policy: Publishers, blobs: Blobs) -> bytes:
    """Pack a report and its evidence into a proof's zip file.

    A publication's text goes in whole, so that its hash can be checked. An own document's does not:
    only the sentences that the report quotes.
    """
    report = for_others(report)
    cited = list(receipts_in(report))
    files = {
        _REPORT: report.model_dump_json(indent=1).encode(),
        "report.html": page,
        _PUBLISHERS: policy.entries_for(url for url, _ in cited).encode(),
    }
    quoted: defaultdict[str, dict[str, None]] = defaultdict(dict)
    tables = figures_in(report)
    for url, receipt in cited:
        # A caller's passages are never kept, and only their quotations are wanted here.
        text = b"" if receipt.text_kind == "given" else read_blob(blobs, text_key(receipt.sha256))
        if text is None:
            raise BadInput(f"The text retrieved from {url} is not in this data folder.")
        if receipt.private and receipt.sha256 in tables:
            # What is kept of a table is no more than the report shows.
            quoted[receipt.sha256][text.decode(errors="replace")] = None
        elif receipt.private:
            quoted[receipt.sha256] |= dict.fromkeys(each.quote for each in receipt.quotations)
        else:
            files[f"texts/{receipt.sha256}.txt"] = text
    files |= {f"extracts/{name}.txt": "\n\n".join(q).encode() for name, q in quoted.items()}
    manifest = _Manifest(format=FORMAT, files={name: sha256(data) for name, data in files.items()})
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (
            files | {_MANIFEST: manifest.model_dump_json(indent=1).encode()}
        ).items():
            archive.writestr(name, data)
    return out.getvalue()


@dataclass(frozen=True)
class Proof:
    report: Report
    policy: Publishers
    files: dict[str, bytes]
    manifest: _Manifest

    def audit(self, current: DocumentLookup) -> Audit:
        """Audit the report from the proof's own files, and from the pages that `current` can get
        today.
        """
        texts = {
            name.partition("/")[2].removesuffix(".txt"): data
            for name, data in self.files.items()
            if name.startswith("texts/")
        }
        extracts = {
            receipt.sha256: self.files.get(f"extracts/{receipt.sha256}.txt", b"")
            for _, receipt in receipts_in(self.report)
            if receipt.private
        }
        auditor = Auditor(self.policy, None, current, texts=texts, extracts=extracts)
        result = auditor.audit(self.report)
        published = [(url, r) for url, r in receipts_in(self.report) if not r.private]
        # A table's cells are not words on its page.
        tables = figures_in(self.report)
        worded = [(url, r) for url, r in published if r.sha256 not in tables]
        today = {url: page for url, _ in worded if (page := current(url))}
        gone = {url for url, r in worded if url in today and r.quote not in today[url].text}
        differences = (
            *self._altered(),
            *result.differences,
            *(
                Difference(kind="page_changed", where=url, detail="A quotation is not in it now.")
                for url in sorted(gone)
            ),
        )
        return result.but(
            agrees=not differences,
            differences=differences,
            changed_pages=tuple(url for url in result.changed_pages if url not in gone),
            lacks=(),
            shows=tuple(
                self._scope(
                    len(today) - len(gone), len({url for url, _ in published}), not differences
                )
            ),
        )

    def _altered(self) -> Iterator[Difference]:
        listed = self.manifest.files
        for name in sorted({*listed, *self.files} - {_MANIFEST}):
            if name not in self.files or listed.get(name) != sha256(self.files[name]):
                detail = "It was changed, added or removed after the bundle was made."
                yield Difference(kind="altered", where=name, detail=detail)

    def _scope(self, confirmed: int, pages: int, agrees: bool) -> Iterator[str]:
        if agrees:
            yield "This shows that the report follows from the texts in the bundle."
        if confirmed:
            yield f"The quotations are on the publishers' own pages today: {confirmed} of {pages}."
        if confirmed < pages:
            rest = "the rest" if confirmed else "those texts"
            yield f"It does not show that the publishers wrote {rest}: that needs their pages."
        if added := self.policy.added_names:
            yield f"The tiers of these publishers are the sender's own choice: {', '.join(added)}."
        if own := own_documents_in(self.report):
            yield f"Of the sender's own documents it holds only the quotations: {', '.join(own)}."
        yield "No judge was asked again, so it cannot tell that a stance is wrong."


def is_a_proof(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {_MANIFEST, _REPORT, _PUBLISHERS} <= set(archive.namelist())
    except _DAMAGE:
        return False


def read_proof(data: bytes, name: str) -> Proof:
    files = _files(data, name)
    try:
        listed = files[_MANIFEST].decode()
        refuse_too_many_values(listed, f"{name}: {_MANIFEST}")
        manifest = _Manifest.model_validate_json(listed)
        if manifest.format > FORMAT:
            raise BadInput(f"{name} is from a newer Claimline. Upgrade to read it.")
        report = read_report(files[_REPORT].decode(), f"{name}: {_REPORT}")
        entries = files[_PUBLISHERS].decode()
    except BadInput:
        raise
    except KeyError as error:
        raise BadInput(f"{name} is not a proof: it has no {error.args[0]}.") from None
    except (ValidationError, ValueError, TypeError, RecursionError):
        raise BadInput(f"{name} is damaged: its report or manifest cannot be read.") from None
    return Proof(report, Publishers.read(entries, f"{name}: {_PUBLISHERS}"), files, manifest)


def _files(data: bytes, name: str) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [each for each in archive.infolist() if not each.is_dir()]
            size, names = sum(e.file_size for e in entries), {e.filename for e in entries}
            if len(entries) > _MAX_FILES or size > MAX_BYTES:
                limit = f"{MAX_BYTES // MB} MB or {_MAX_FILES:,} files"
                raise BadInput(f"{name} unpacks to over the limit of {limit}.", code="too_large")
            # Deflate alone is read in bounded steps. A repeated name could hide a file.
            usual = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if len(names) < len(entries) or any(e.compress_type not in usual for e in entries):
                raise zipfile.BadZipFile
            return {e.filename: archive.open(e).read(e.file_size + 1) for e in entries}
    except BadInput:
        raise
    except _DAMAGE:
        raise BadInput(f"{name} is a damaged zip file.", code="damaged_proof") from None
